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

# The JAR alone must do, on the default JDK and the newest, and so must an installed library.
test_installed_java() {
  say "The JARs, outside the checkout"
  local java newest=java release
  cp "$java_jar" "$scala_jar" "$root"/examples/java/* .
  release=$(grep -s -H '^JAVA_VERSION=' /usr/lib/jvm/*/release | sort -t '"' -k 2 -V | tail -n 1) ||
    true
  [[ -z $release ]] || newest=${release%%/release:*}/bin/java
  mkdir scratch
  local options=(--enable-native-access=ALL-UNNAMED -Djava.io.tmpdir=scratch -Xmx64m)
  for java in java "$newest"; do
    "$java" "${options[@]}" -cp longaxis.jar BestScores.java >best.txt
    expect_best_scores
  done
  local installed
  installed=$(dirname "$(find "$1" -name liblongaxis_jni.so)")
  java "${options[@]}" -Dlongaxis.library.path="$installed" -cp longaxis.jar BestScores.java >best.txt
  expect_best_scores
  rmdir scratch

  say "From Scala 3"
  cp "$root/java/scala3/pom.xml" .
  maven pom.xml dependency:build-classpath -Dmdep.outputFile=compiler.txt
  local classes
  classes=longaxis.jar:longaxis-scala.jar:$(<compiler.txt):.
  java -XX:TieredStopAtLevel=1 -cp "$classes" dotty.tools.dotc.Main -usejavacp -feature -Werror \
    Outliers.scala
  [[ $(java --enable-native-access=ALL-UNNAMED -cp "$classes" Outliers) == "[4294967301]" ]] ||
    fail "Outliers.scala gave the wrong position"
}

# With no file of scores, the example makes one, whose best are at known places.
expect_best_scores() {
  seq 0 99 | awk '{ printf "%.0f %d.0\n", 4999999999 - $1 * 50000000, 100 - $1 }' | diff - best.txt
}

lint_java() {
  say "javac and doclint"
  maven "$java_pom" --projects core --activate-profiles lint test-compile
  javac -Xlint:all,-path -Werror -d "$java_tree/lint/programs" "$root"/{examples,bench}/java/*.java
  say "scalac"
  maven "$java_pom" test-compile
  say "clang-tidy on the JNI glue"
  clang-tidy-22 -p "$build" --quiet --header-filter=java_glue "$root/bindings/swig/java_glue.cpp"
}
