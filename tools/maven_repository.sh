# shellcheck shell=bash
# Writes the JARs into a Maven repository. `mvn deploy` would build their references again.

project_version() {
  sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt"
}

# copy_jars FOLDER ARTIFACT...: under the names that a Maven repository gives them.
copy_jars() {
  local artifact kind jar version
  version=$(project_version)
  for artifact in "${@:2}"; do
    for kind in "" -sources -javadoc; do
      jar=$java_tree/$artifact/$artifact$kind.jar
      # That may be the portable one.
      [[ $artifact$kind != longaxis ]] || jar=$java_jar
      cp "$jar" "$1/$artifact-$version$kind.jar"
    done
  done
}

# add_to_repository REPOSITORY ARTIFACT...: beside any other versions that it has.
add_to_repository() {
  local artifact folder version file sum
  version=$(project_version)
  for artifact in "${@:2}"; do
    folder=$1/org/longaxis/$artifact
    mkdir -p "$folder/$version"
    copy_jars "$folder/$version" "$artifact"
    cp "$java_tree/$artifact/$artifact.pom" "$folder/$version/$artifact-$version.pom"
    list_versions "$folder" >"$folder/maven-metadata.xml"
    for file in "$folder/$version"/*.{jar,pom} "$folder/maven-metadata.xml"; do
      for sum in md5 sha1 sha256; do "${sum}sum" <"$file" | cut -d ' ' -f 1 >"$file.$sum"; done
    done
  done
}

# list_versions ARTIFACT_FOLDER: what resolves a range of versions, or "latest".
list_versions() {
  local versions
  mapfile -t versions < <(find "$1" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort -V)
  cat <<END
<?xml version="1.0" encoding="UTF-8"?>
<metadata>
  <groupId>org.longaxis</groupId>
  <artifactId>${1##*/}</artifactId>
  <versioning>
    <latest>${versions[-1]}</latest>
    <release>${versions[-1]}</release>
    <versions>
$(printf '      <version>%s</version>\n' "${versions[@]}")
    </versions>
    <lastUpdated>$(date --utc +%Y%m%d%H%M%S)</lastUpdated>
  </versioning>
</metadata>
END
}
