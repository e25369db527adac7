# shellcheck shell=bash
# What ./dev does alike for every binding. tools/LANGUAGE.sh defines these functions:
#
#   prepare_LANGUAGE          installs what building it needs
#   build_LANGUAGE            runs the language's own build, after CMake's
#   use_LANGUAGE              puts the result on the language's search path
#   test_LANGUAGE             runs its test suite
#   package_LANGUAGE          puts its package into a folder
#   install_LANGUAGE          installs it under a prefix that has the library
#   test_installed_LANGUAGE   tries its package in an empty folder, given an installed library's prefix
#   lint_LANGUAGE

languages=(java r perl)
# shellcheck source=tools/java.sh
source "$root/tools/java.sh"
# shellcheck source=tools/r.sh
source "$root/tools/r.sh"
# shellcheck source=tools/perl.sh
source "$root/tools/perl.sh"

is_binding() {
  [[ " ${languages[*]} " == *" $1 "* ]]
}

# for_each_binding STEP [ARGUMENT]
for_each_binding() {
  local language
  for language in "${languages[@]}"; do "$1_$language" "${@:2}"; done
}

# build_bindings LANGUAGE...: by the preset that `preset` names, if it is set.
build_bindings() {
  local languages=("$@")
  install_packages "${build_packages[@]}" ${1:+swig}
  for_each_binding prepare
  configure "${preset:-library}" -DLONGAXIS_BINDINGS="$(IFS=';' && echo "${languages[*]}")"
  compile "$build"
  use_tree "$build"
  for_each_binding build
  for_each_binding use
}

# test_installed LANGUAGE...
test_installed() {
  local language
  for language in "$@"; do in_empty_folder beside_installed_library "test_installed_$language"; done
}

# The plug-in is built only where libhdf5 is.
has_hdf5() {
  [[ -e $build/lib/liblongaxis_hdf5.so ]]
}

# beside_installed_library STEP
beside_installed_library() {
  cmake --install "$build" --prefix "$PWD/prefix" >/dev/null
  "$1" "$PWD/prefix"
}
