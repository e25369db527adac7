# shellcheck shell=bash
# ./dev package and ./dev install

# package_library FOLDER: with the CUDA plug-in, if the build tree is set up for it.
package_library() {
  install_packages "${packaging_packages[@]}"
  say "Packaging the C library"
  cpack --config "$build/CPackConfig.cmake" -B "$build/packages" >/dev/null
  mv "$build"/packages/longaxis*.{tar.gz,deb} "$1"
}

run_package() {
  local dist=$root/dist option with_cuda='' portable=''
  for option in "$@"; do
    case $option in
      --cuda) with_cuda=yes ;;
      --portable) portable=yes ;;
      *) fail "package takes --cuda and --portable, not '$option'" ;;
    esac
  done
  build_bindings "${languages[@]}"
  build_spark_references
  [[ -z $portable ]] || make_jar_portable
  mkdir -p "$dist"
  for_each_binding package "$dist"
  package_spark "$dist"
  [[ -z $with_cuda ]] || build_with_cuda library
  package_library "$dist"
  ls -1d "$dist"/*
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
    [PERL5LIB]=lib/perl5 [PATH]=bin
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
  PATH=${PATH#"$build/bin:"}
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
