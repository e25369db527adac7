# shellcheck shell=bash
# ./dev test portable and ./dev test arm. Each builds the library again, so CI leaves them out.

arm_processor=neoverse-n1

test_portable() {
  install_packages bubblewrap qemu-user-static
  build_bindings java
  build_spark_references
  make_jar_portable
  in_empty_folder try_portable_jar
}

try_portable_jar() {
  package_java "$PWD"
  package_spark "$PWD"
  expect_in_jar "$java_jar" META-INF/licenses/{libhdf5-dev,libopenblas64-serial-dev,libzip,sources}.txt
  try_maven_project "$PWD/maven"
  try_on_old_glibc
  try_on_arm
}

# run_consumer_within BUBBLEWRAP_OPTION... JAVA: which sees none of this system's libraries.
run_consumer_within() {
  run_consumer bwrap --proc /proc --dev /dev --tmpfs /tmp --bind "$PWD" "$PWD" "$@" \
    --enable-native-access=ALL-UNNAMED -cp "$(resolved_jar longaxis):project/target/classes" Consumer
}

try_on_old_glibc() {
  say "The same program on glibc 2.28"
  local jdk=$build/tools/jdk
  CONDA_OVERRIDE_GLIBC=2.28 install_from_conda_forge jdk openjdk=17
  run_consumer_within --ro-bind "$(old_glibc x86_64)/lib64" /lib64 --ro-bind "$jdk" "$jdk" \
    "$jdk/lib/jvm/bin/java"
}

try_on_arm() {
  say "The same program on Debian 12 for aarch64, under qemu"
  unpack_from_debian_12 aarch64 "$PWD/arm" openjdk-17-jre-headless libc6 libgcc-s1 libstdc++6 zlib1g
  # Emulated arithmetic is some hundred times as slow.
  order=500 run_consumer_within --ro-bind arm/lib /lib --ro-bind arm/usr /usr --ro-bind arm/etc /etc \
    --ro-bind "$(command -v qemu-aarch64-static)" /qemu \
    /qemu -cpu "$arm_processor" /usr/lib/jvm/java-17-openjdk-arm64/bin/java
}

# On the libraries that the portable JAR carries.
test_arm() {
  local folder=$portable_tree/aarch64 runtime
  install_packages qemu-user-static
  install_portable_compilers
  gather_portable_libraries aarch64
  install_catch2_for_arm "$folder/libraries"
  build_portable aarch64 all -DLONGAXIS_TESTS=ON -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64-static
  say "The C ABI on aarch64, under qemu"
  runtime=$("$portable_tools/bin/aarch64-conda-linux-gnu-gcc" -print-file-name=libgcc_s.so.1)
  QEMU_LD_PREFIX=$(old_glibc aarch64) QEMU_SET_ENV=LD_LIBRARY_PATH=${runtime%/*} QEMU_CPU=$arm_processor \
    ctest --test-dir "$folder/tree" --output-on-failure --parallel "$(nproc)"
}

# install_catch2_for_arm ROOT: Debian's build of its main function needs a later glibc.
install_catch2_for_arm() {
  local tool=$portable_tools/bin/aarch64-conda-linux-gnu
  [[ -e $1/catch.o ]] && return
  unpack_from_debian_12 aarch64 "$1" catch2
  "$tool-g++" -c -DCATCH_CONFIG_MAIN -I "$1/usr/include" -o "$1/catch.o" -x c++ - \
    <<<'#include <catch2/catch.hpp>'
  rm "$1/usr/lib/libCatch2WithMain.a"
  "$tool-ar" rcs "$1/usr/lib/libCatch2WithMain.a" "$1/catch.o"
}
