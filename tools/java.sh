# shellcheck shell=bash
# The Java and Scala bindings, for tools/bindings.sh. CMake has made their sources by now.

java_pom=$root/java/pom.xml
java_tree=$build/java
java_jar=$java_tree/longaxis/longaxis.jar
scala_jar=$java_tree/longaxis-scala/longaxis-scala.jar

# maven POM ARGUMENT...
# These runs are too short for the JVM's optimizing compiler to pay. The first one compiles Scala's
# own compiler bridge, and counts its warnings past Maven's log; ours go through it, as errors.
maven() {
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djansi.noreset=true ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet -Dstyle.color=never --file "$1" \
    -Dlongaxis.build="$build" "${@:2}" 2>&1 |
    sed -E -u '/^(warning: [0-9]+ (deprecation|feature warning)|[0-9]+ warnings$)/d' >&2
}

prepare_java() {
  command -v javac >/dev/null || install_packages default-jdk-headless
  command -v mvn >/dev/null || install_packages maven
  install_packages patchelf
}

build_java() {
  say "Building the JARs"
  maven "$java_pom" package -Dmaven.test.skip
}

use_java() {
  export CLASSPATH=$java_jar:$scala_jar:${CLASSPATH:-.}
}

test_java() {
  say "Java and Scala, under -Xcheck:jni"
  local logs=("$java_tree"/{longaxis,longaxis-scala}/jvm.log)
  rm -f "${logs[@]}"
  maven "$java_pom" test
  # The JVM reports most misuse of JNI with no more than a warning.
  if grep -i -E 'warning.*(jni|native)' "${logs[@]}" >&2; then fail "-Xcheck:jni has complaints"; fi
  grep --no-filename 'Tests run' "$java_tree"/*/surefire-reports/*.txt >&2
}

# package_java FOLDER
package_java() {
  build_references
  copy_jars "$1" longaxis longaxis-scala
  add_to_repository "$1/maven" longaxis longaxis-scala
}

build_references() {
  has_references longaxis longaxis-scala && return
  say "Building the JARs' sources and references"
  maven "$java_pom" verify -Dmaven.test.skip
}

# has_references ARTIFACT...: newer than its code. They take a minute, and Maven would make them again.
has_references() {
  local artifact
  for artifact in "$@"; do
    [[ $java_tree/$artifact/$artifact-javadoc.jar -nt $java_tree/$artifact/$artifact.jar ]] || return
  done
}

# install_java PREFIX: with the Spark module if it was built, since building it downloads Spark.
install_java() {
  local artifacts=(longaxis longaxis-scala)
  if [[ -e $spark_jar ]]; then
    build_spark_references
    artifacts+=(longaxis-spark)
  else
    say "Leaving out longaxis-spark; ./dev build spark before this adds it"
    build_references
  fi
  install -D --mode=644 --target-directory="$1/share/java" "$java_jar" "$scala_jar"
  add_to_repository "$1/share/maven" "${artifacts[@]}"
  say "The Maven repository file://$1/share/maven has ${artifacts[*]}"
}

# expect_in_jar JAR PATTERN...
expect_in_jar() {
  local entry entries
  entries=$(jar --list --file "$1")
  for entry in "${@:2}"; do
    grep -q -E "(^|/)$entry\$" <<<"$entries" || fail "$1 lacks $entry"
  done
}

# scala3_class_path: of the compiler, which it fetches.
scala3_class_path() {
  maven "$root/java/scala3/pom.xml" dependency:build-classpath -Dmdep.outputFile="$java_tree/scala3.txt" &&
    cat "$java_tree/scala3.txt"
}

# The JAR alone must do, on the default JDK and the newest, and so must an installed library.
test_installed_java() {
  say "The JARs, outside the checkout"
  local java newest=java release
  package_java "$PWD"
  mv longaxis-[0-9]*[0-9].jar longaxis.jar
  mv longaxis-scala-*[0-9].jar longaxis-scala.jar
  expect_in_jar longaxis.jar META-INF/{LICENSE,NOTICE,licenses/{'libhwy1(t64)?',libsleef3,sources}.txt}
  expect_in_jar longaxis-[0-9]*-sources.jar org/longaxis/{NDArray,SumOptions}.java
  expect_in_jar longaxis-[0-9]*-javadoc.jar org/longaxis/NDArray.html
  expect_in_jar longaxis-scala-*-sources.jar org/longaxis/scaladsl/NDArray.scala
  expect_in_jar longaxis-scala-*-javadoc.jar org/longaxis/scaladsl/NDArray.html
  cp "$root"/examples/java/* .
  release=$(grep -s -H '^JAVA_VERSION=' /usr/lib/jvm/*/release | sort -t '"' -k 2 -V | tail -n 1) ||
    true
  [[ -z $release ]] || newest=${release%%/release:*}/bin/java
  mkdir scratch
  local options=(--enable-native-access=ALL-UNNAMED -Djava.io.tmpdir=scratch -Xmx64m)
  for java in java "$newest"; do
    "$java" "${options[@]}" -cp longaxis.jar BestScores.java >best.txt
    expect_best_scores
  done
  java "${options[@]}" -Dlongaxis.library.path="$1/lib" -cp longaxis.jar BestScores.java >best.txt
  expect_best_scores
  order=1000 run_consumer java "${options[@]}" -cp longaxis.jar "$consumer_source"
  rmdir scratch

  say "From Scala 3"
  local classes
  classes=longaxis.jar:longaxis-scala.jar:$(scala3_class_path):.
  java -XX:TieredStopAtLevel=1 -cp "$classes" dotty.tools.dotc.Main -usejavacp -feature -Werror \
    Outliers.scala LeastSquares.scala
  [[ $(java --enable-native-access=ALL-UNNAMED -cp "$classes" Outliers) == "[4294967301]" ]] ||
    fail "Outliers.scala gave the wrong position"
  [[ $(java --enable-native-access=ALL-UNNAMED -cp "$classes" LeastSquares) == \
    "weights 2 -3, losses 4/3" ]] || fail "LeastSquares.scala gave the wrong fit"
}

# With no file of scores, the example makes one, whose best are at known places.
expect_best_scores() {
  seq 0 99 | awk '{ printf "%.0f %d.0\n", 4999999999 - $1 * 50000000, 100 - $1 }' | diff - best.txt
}

lint_java() {
  say "javac and doclint"
  maven "$java_pom" --projects core --activate-profiles lint test-compile
  javac -Xlint:all,-path -Werror -d "$java_tree/lint/programs" "$root"/{examples,bench}/java/*.java \
    "$consumer_source"
  say "scalac"
  maven "$java_pom" test-compile
  say "clang-tidy on the JNI glue"
  clang-tidy-22 -p "$build" --quiet --header-filter=java_glue "$root/bindings/swig/java_glue.cpp"
}
