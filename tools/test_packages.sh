# shellcheck shell=bash
# Tries what ./dev package and ./dev install make, as a user would.

# expect_first PROGRAM: that of examples/first.c or first.cpp.
expect_first() {
  local printed
  printed=$("$1")
  [[ $printed == "sum 7, argmax 4294967301" ]] || fail "$1 gave the wrong result"
}

try_with_pkg_config() {
  eval "cc \"\$root/examples/first.c\" $(pkg-config --cflags --libs longaxis) -o first"
  expect_first ./first
}

# try_with_cmake CMAKE_OPTION...
try_with_cmake() {
  cmake -S "$root/tests/consumer" -B consumer -G Ninja --log-level=WARNING "$@" >/dev/null
  cmake --build consumer --parallel "$(nproc)" >/dev/null
  expect_first consumer/first
  expect_first consumer/first_cpp
  rm -r consumer
}

# try_command PREFIX: it finds its library and the plug-ins by itself.
try_command() (
  unset LD_LIBRARY_PATH
  ls "$1"/share/man/man1/longaxis.1* >/dev/null
  local copy=copy.zarr
  if has_hdf5; then copy=copy.h5; fi
  printf 'dose\n1\n2\n7\n' >doses.csv
  "$1/bin/longaxis" convert --force doses.csv "$copy"
  [[ $("$1/bin/longaxis" stats "$copy") == *"median   2"* ]] || fail "$1/bin/longaxis is wrong"
)

try_library_packages() {
  local package prefix
  package_library "$PWD"
  mkdir tarball
  for package in *.tar.gz; do tar -xzf "$package" -C tarball; done
  for package in *.deb; do dpkg-deb --extract "$package" deb; done
  dpkg-deb --field longaxis_*.deb Depends | grep -q libsleef || fail "the .deb lacks its dependencies"
  for prefix in "$PWD/tarball" "$PWD/deb/usr"; do
    say "The C library in $prefix"
    use_prefix "$prefix"
    ls "$prefix"/{lib/liblongaxis_{cuda,lapack}.so,share/doc/longaxis/{LICENSE,NOTICE}} >/dev/null
    if has_hdf5; then ls "$prefix/lib/liblongaxis_hdf5.so" >/dev/null; fi
    try_command "$prefix"
    try_with_pkg_config
    try_with_cmake -DCMAKE_PREFIX_PATH="$prefix"
  done
}

# Both build the library again, from the latest commit.
try_from_git() {
  install_packages git
  say "A clone, and ./dev install"
  git clone --quiet "file://$root" clone
  clone/dev install prefix
  rm -rf clone
  (
    use_prefix "$PWD/prefix"
    try_command "$PWD/prefix"
    try_with_pkg_config
    java --enable-native-access=ALL-UNNAMED "$root/examples/java/BestScores.java" >best.txt
    expect_best_scores
    Rscript -e 'stopifnot(length(longaxis::lx_zeros(2^32 + 9, dtype = "int8")) == 4294967305)'
    expect_long_array_in_perl
    run_consumer java --enable-native-access=ALL-UNNAMED "$consumer_source"
    try_maven_project "$PWD/prefix/share/maven" longaxis-scala
    expect_hdf5_in_r
    expect_hdf5_in_perl
  )
  say "FetchContent"
  try_with_cmake -DREPOSITORY="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)"
}
