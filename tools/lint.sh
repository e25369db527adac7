# shellcheck shell=bash
# ./dev lint

ruff=$build/tools/ruff/bin/ruff

# sources PATTERN...: the files that git has, or would add.
sources() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

install_linters() {
  install_packages "${test_packages[@]}" "${lint_packages[@]}"
  install_from_conda_forge ruff ruff
}

run_linters() {
  if is_binding "${1:-}"; then
    build_bindings "$1"
    "lint_$1"
    return
  fi
  [[ ${1:-} =~ ^(|--fix)$ ]] || fail "lint takes --fix or a binding, not '$1'"
  install_linters
  cd "$root" || exit

  if [[ ${1:-} == --fix ]]; then
    sources '*.c' '*.cpp' '*.h' '*.hpp' '*.cu' '*.cuh' | xargs clang-format-19 -i
    "$ruff" format --quiet
    "$ruff" check --quiet --fix
    return
  fi

  build_bindings "${languages[@]}"
  lint_sources
  for_each_binding lint
}

# All but the bindings.
lint_sources() (
  local tree=$build/lint
  cd "$root" || exit
  configure lint
  compile "$tree" longaxis_generated
  say "clang-format"
  sources '*.c' '*.cpp' '*.h' '*.hpp' '*.cu' '*.cuh' | xargs clang-format-19 --dry-run --Werror
  say "ruff"
  "$ruff" format --check --quiet
  "$ruff" check --quiet
  say "mypy"
  "$python" -m mypy --cache-dir "$tree/mypy" bindings/generator bench "$tree/python/longaxis"
  say "shellcheck"
  shellcheck --external-sources --check-sourced dev .ci/run
  say "clang-tidy"
  cp --parents tests/{,capi/,cpp/}.clang-tidy "$tree/units"
  # The SIMD targets share their source, so one is enough. The fuzzers are not in the database.
  tidy_inputs "$tree" | xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy-22 -p "$tree" --quiet \
    --extra-arg=-march=native --extra-arg=-DHWY_COMPILE_ONLY_STATIC \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-I{"$root/core","$tree/generated"}
)

# tidy_inputs TREE: the units of cmake/unity.cmake, and each source that none of them includes.
tidy_inputs() {
  local source
  find "$1/units" -name '*.c*' -not -name .clang-tidy
  sources {capi,cli,core,examples,tests}/'*.'{c,cpp,cu} | while read -r source; do
    grep -q -r -F "/$source\"" "$1/units" || echo "$source"
  done
}
