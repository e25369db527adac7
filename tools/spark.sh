# shellcheck shell=bash
# The Spark module. It is built apart from the other JARs, since it has to download Spark.

spark_tree=$java_tree/longaxis-spark
spark_jar=$spark_tree/longaxis-spark.jar

# spark_maven ARGUMENT...
spark_maven() {
  maven "$java_pom" --activate-profiles spark "$@"
}

build_spark() {
  build_bindings java
  build_spark_module
}

# The tests' classes include the example and the benchmark.
build_spark_module() {
  say "Building the Spark module"
  spark_maven package -DskipTests
  jar --create --file "$spark_tree/programs.jar" -C "$spark_tree/test-classes" .
}

# Those of the other modules come with them, so this goes before build_references.
build_spark_references() {
  say "Building the JARs' sources and references, with the Spark module"
  spark_maven verify -Dmaven.test.skip
}

# package_spark FOLDER
package_spark() {
  copy_jars "$1" longaxis-spark
  add_to_repository "$1/maven" longaxis-spark
}

# spark_submit CLASS [ARGUMENT...]: on this machine, with two executors of one core each.
spark_submit() {
  local home=$spark_tree/home
  SPARK_HOME=$home SPARK_LOCAL_IP=127.0.0.1 SPARK_SCALA_VERSION=2.13 \
    java -Xmx1g --add-opens=java.base/sun.nio.ch=ALL-UNNAMED -cp "$home/jars/*" \
    org.apache.spark.deploy.SparkSubmit --master 'local-cluster[2,1,1024]' \
    --conf spark.ui.enabled=false --conf spark.log.level=WARN \
    --jars "$java_jar,$scala_jar,$spark_jar" --class "$1" "$spark_tree/programs.jar" "${@:2}"
}

# descendants PID
descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

# peak_mib PID: the most memory that any process under it has held, once it has ended.
peak_mib() {
  while [[ -e /proc/$1 ]]; do
    descendants "$1" | xargs -I {} grep -s VmHWM /proc/{}/status || true
    sleep 1
  done | awk '$2 > most { most = $2 } END { print int(most / 1024) }'
}

test_spark() {
  say "Spark, with two executors"
  spark_maven test -Dlongaxis.onlySpark
  grep --no-filename 'Tests run' "$spark_tree"/surefire-reports/*.txt >&2
}

try_spark_package() {
  build_spark_references
  package_java "$PWD"
  package_spark "$PWD"
  expect_in_jar longaxis-spark-*-sources.jar org/longaxis/spark/ShardedArray.scala
  expect_in_jar longaxis-spark-*-javadoc.jar org/longaxis/spark/ShardedArray.html
  local java_jar scala_jar spark_jar
  try_maven_project "$PWD/maven"
  java_jar=$(resolved_jar longaxis)
  scala_jar=$(resolved_jar longaxis-scala)
  spark_jar=$(resolved_jar longaxis-spark)

  # Even the smaller array is 64 GiB, and has half of its positions past 2^32.
  local bits=33 output=$spark_tree/best.txt peak
  if is_exhaustive; then bits=35; fi
  say "Spark: the best 100 of 2^$bits values, with the packaged JARs"
  spark_submit BestOfBillions "$bits" >"$output" 2>"$spark_tree/best.log" &
  peak=$(peak_mib $!)
  wait $! || fail "the example failed: $(tail -n 40 "$spark_tree/best.log")"
  grep -E '^All 100 are confirmed, and [1-9][0-9]+ lie past' "$output" >&2
  say "No process held more than $peak MiB"
  ((peak > 256 && peak <= 2048)) || fail "that is not between one shard and 2 GiB"
}
