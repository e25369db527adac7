# shellcheck shell=bash
# ./dev package and ./dev install, and the tests of what they make.

# package_library FOLDER: with the CUDA plug-in, if the build tree is set up for it.
package_library() {
  install_packages dpkg-dev file
  say "Packaging the C library"
  cpack --config "$build/CPackConfig.cmake" -B "$build/packages" >/dev/null
  mv "$build"/packages/longaxis*.{tar.gz,deb} "$1"
}

run_package() {
  [[ ${1:-} =~ ^(|--cuda)$ ]] || fail "package takes --cuda, not '$1'"
  local dist=$root/dist
  build_bindings "${languages[@]}"
  mkdir -p "$dist"
  for_each_binding package "$dist"
  package_spark "$dist"
  [[ -z ${1:-} ]] || build_with_cuda -DLONGAXIS_TESTS=OFF
  package_library "$dist"
  ls -1 "$dist"/*
}

run_install() {
  local prefix
  prefix=$(realpath --canonicalize-missing -- "${1:-$HOME/.local}")
  mkdir -p "$prefix"
  [[ -w $prefix ]] || fail "cannot write into $prefix"
  build_bindings "${languages[@]}"
  say "Installing into $prefix"
  cmake --install "$build" --prefix "$prefix" >/dev/null
  say "These settings let programs find it:"
  search_paths "$prefix"
  (
    use_prefix "$prefix"
    for_each_binding install "$prefix"
  )
}

# search_paths PREFIX: as shell commands.
search_paths() {
  local name
  local -A folders=(
    [PKG_CONFIG_PATH]=lib/pkgconfig [LD_LIBRARY_PATH]=lib [R_LIBS]=lib/R/site-library
    [PERL5LIB]=lib/perl5
  )
  for name in "${!folders[@]}"; do
    printf "export %s=%q\${%s:+:\$%s}\n" "$name" "$1/${folders[$name]}" "$name" "$name"
  done | sort
  # With no CLASSPATH, Java looks in the current folder.
  printf "export CLASSPATH=%q:\${CLASSPATH:-.}\n" "$1/share/java/*"
}

# use_prefix PREFIX: in place of the build tree.
use_prefix() {
  forget_build_tree
  eval "$(search_paths "$1")"
}

forget_build_tree() {
  unset PYTHONPATH LD_LIBRARY_PATH PKG_CONFIG_PATH CLASSPATH R_LIBS PERL5LIB
}

# in_empty_folder COMMAND...: with nothing of the build tree on any search path.
in_empty_folder() (
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  cd "$outside" || exit
  forget_build_tree
  "$@"
)

# expect_first PROGRAM: that of examples/first.c.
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
  rm -r consumer
}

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
    ls "$prefix"/{lib/liblongaxis_cuda.so,share/doc/longaxis/{LICENSE,NOTICE}} >/dev/null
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
    try_with_pkg_config
    java --enable-native-access=ALL-UNNAMED "$root/examples/java/BestScores.java" >best.txt
    expect_best_scores
    Rscript -e 'stopifnot(length(longaxis::lx_zeros(2^32 + 9, dtype = "int8")) == 4294967305)'
    expect_long_array_in_perl
  )
  say "FetchContent"
  try_with_cmake -DREPOSITORY="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)"
}
