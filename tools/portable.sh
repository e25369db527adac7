# shellcheck shell=bash
# ./dev package --portable: native libraries that need only glibc 2.28 and libgcc_s.

portable_tree=$build/portable
portable_tools=$build/tools/portable
portable_architectures=(x86_64 aarch64)

install_portable_compilers() {
  install_packages cmake ninja-build python3 pkgconf dpkg-dev
  install_from_conda_forge portable gxx_impl_linux-{64,aarch64}=14 sysroot_linux-{64,aarch64}=2.28
}

# old_glibc ARCHITECTURE: the root of a system that has nothing else.
old_glibc() {
  echo "$portable_tools/$1-conda-linux-gnu/sysroot"
}

# portable_cmake ARCHITECTURE SOURCE TREE [CMAKE_OPTION...]
portable_cmake() {
  local debian_root=$portable_tree/$1/libraries compiler=$portable_tools/bin/$1-conda-linux-gnu
  cmake -S "$2" -B "$3" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$1" -DCMAKE_LIBRARY_ARCHITECTURE="$1-linux-gnu" \
    -DCMAKE_C_COMPILER="$compiler-gcc" -DCMAKE_CXX_COMPILER="$compiler-g++" \
    -DCMAKE_FIND_ROOT_PATH="$debian_root" -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,PACKAGE}=ONLY \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:4}" >/dev/null
}

# build_portable ARCHITECTURE TARGET [CMAKE_OPTION...]
build_portable() (
  local debian_root=$portable_tree/$1/libraries tree=$portable_tree/$1/tree
  install_portable_compilers
  gather_portable_libraries "$1"
  say "Building for $1 and glibc 2.28"
  forget_build_tree
  export PKG_CONFIG_SYSROOT_DIR=$debian_root
  export PKG_CONFIG_LIBDIR=$debian_root/usr/lib/$1-linux-gnu/pkgconfig
  portable_cmake "$1" "$root" "$tree" -DLONGAXIS_PORTABLE="$debian_root" -DLONGAXIS_BINDINGS=java \
    -DLONGAXIS_{HDF5,LAPACK}=ON -DLONGAXIS_{COMMAND,CUDA,TESTS}=OFF "${@:3}"
  compile "$tree" "$2"
)

# expect_portable FILE: fails if it needs more than the files beside it, and a system of 2018.
expect_portable() {
  local dynamic name version
  local -A newest=([GLIBC]=2.28 [GCC]=7.0.0)
  dynamic=$(LC_ALL=C readelf --dynamic --version-info --wide "$1")
  while read -r name; do
    [[ $name =~ ^(ld-linux-[a-z0-9-]+|lib(c|m|dl|rt|pthread|gcc_s))\.so || -e ${1%/*}/$name ]] ||
      fail "$1 is not portable: it needs $name"
  done < <(sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' <<<"$dynamic")
  # Those of libstdc++, GLIBCXX and CXXABI, have no allowance.
  while IFS=_ read -r name version; do
    if [[ -z ${newest[$name]:-} ]] || ! printf '%s\n' "$version" "${newest[$name]}" | sort -V -C; then
      fail "$1 is not portable: it needs the symbols of ${name}_$version"
    fi
  done < <(sed -n 's/.*Name: \([^ ]*\) *Flags:.*/\1/p' <<<"$dynamic")
  [[ $(sed -n 's/.*(R\(UN\)\?PATH).*\[\(.*\)\]/\2/p' <<<"$dynamic") == "\$ORIGIN" ]] ||
    fail "$1 is not portable: it does not search its own folder alone"
}

# Builds longaxis.jar again with those libraries, and has the packages take that one.
make_jar_portable() {
  local resources=$portable_tree/resources architecture file
  local native=$resources/org/longaxis/native licenses=$resources/META-INF/licenses
  rm -rf "$resources" "$portable_tree/longaxis"
  mkdir -p "$native" "$licenses"
  for architecture in "${portable_architectures[@]}"; do
    build_portable "$architecture" longaxis_java_bundle
    cp -r "$portable_tree/$architecture/tree/java/resources/org/longaxis/native"/* "$native"
    cp "$portable_tree/$architecture/libraries/licenses"/* "$licenses"
  done
  for file in "$native"/*/*.so*; do expect_portable "$file"; done
  sort -u "$portable_tree"/*/libraries/licenses/sources.txt >"$licenses/sources.txt"
  # libstdc++ is under these two.
  cp /usr/share/common-licenses/GPL-3 "$portable_tools/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" \
    "$licenses"

  say "Building the portable JAR"
  maven "$java_pom" --projects core package -Dmaven.test.skip \
    -Dlongaxis.resources="$resources" -Dlongaxis.output="$portable_tree/longaxis"
  java_jar=$portable_tree/longaxis/longaxis.jar
}
