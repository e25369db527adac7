# shellcheck shell=bash
# Takes the JARs by their coordinates, as a user's project would: tests/maven is that project.

consumer_source=$root/tests/maven/src/main/java/Consumer.java

# try_maven_project REPOSITORY [ARTIFACT]: the project names one, whose POM must lead to the rest.
try_maven_project() {
  say "A Maven project, with an empty local repository"
  local jar pom
  cp -r "$root/tests/maven" project
  maven project/pom.xml --strict-checksums -Dmaven.repo.local="$PWD/local" compiler:compile \
    -Dlongaxis.repository="file://$1" -Dlongaxis.artifact="${2:-longaxis-spark}" \
    -Dlongaxis.version="$(project_version)"
  for jar in local/org/longaxis/*/*/*.jar; do
    pom=${jar%.jar}.pom
    if grep -E '<parent>|<build>|<scope>test|[$]\{' "$pom" >&2; then fail "$pom is not flat"; fi
    (cd project && jar --extract --file "../$jar" META-INF/maven)
    cmp project/META-INF/maven/org.longaxis/*/pom.xml "$pom" || fail "$jar holds another POM"
    rm -r project/META-INF
  done
  ls local/org/longaxis/longaxis-scala/*/*.jar local/org/scala-lang/scala-library/*/*.jar >/dev/null
  run_consumer java --enable-native-access=ALL-UNNAMED \
    -cp "$(resolved_jar longaxis):project/target/classes" Consumer
}

# resolved_jar ARTIFACT: as that project got it.
resolved_jar() {
  realpath --canonicalize-existing "local/org/longaxis/$1"/*/*.jar
}

# run_consumer COMMAND...: with an empty file in the way of each BLAS and LAPACK of the system's.
# Its matrices have the order that `order` gives, if that is set.
run_consumer() {
  local formats=(npz zarr)
  if has_hdf5; then formats+=(h5); fi
  mkdir -p hidden
  touch hidden/lib{openblas{,64}.so{,.0},{blas,lapack}{,64}.so{,.3},gfortran.so.5}
  LD_LIBRARY_PATH=$PWD/hidden${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
    "$@" "${order:-3000}" "${formats[@]}" >&2
}
