# shellcheck shell=bash
# ./dev lint

# sources PATTERN...: the files that git has, or would add.
sources() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

run_linters() {
  if is_binding "${1:-}"; then
    build_bindings "$1"
    "lint_$1"
    return
  fi
  [[ ${1:-} =~ ^(|--fix)$ ]] || fail "lint takes --fix or a binding, not '$1'"
  install_packages "${test_packages[@]}" "${lint_packages[@]}"
  install_from_conda_forge ruff ruff
  local ruff=$build/tools/ruff/bin/ruff
  cd "$root" || exit

  if [[ ${1:-} == --fix ]]; then
    sources '*.c' '*.cpp' '*.h' '*.cu' '*.cuh' | xargs clang-format-19 -i
    "$ruff" format --quiet
    "$ruff" check --quiet --fix
    return
  fi

  configure "$build" -DLONGAXIS_TESTS=ON -DLONGAXIS_CUDA=OFF
  cmake --build "$build" --target longaxis_generated >/dev/null
  say "clang-format"
  sources '*.c' '*.cpp' '*.h' '*.cu' '*.cuh' | xargs clang-format-19 --dry-run --Werror
  say "ruff"
  "$ruff" format --check --quiet
  "$ruff" check --quiet
  say "mypy"
  "$python" -m mypy --cache-dir "$build/mypy" bindings/generator bench "$build/python/longaxis"
  say "shellcheck"
  shellcheck --external-sources --check-sourced dev .ci/run
  say "clang-tidy"
  # The SIMD targets share their source, so one is enough.
  # With CUDA off, the kernels are in the compile database as the emulated device's C++.
  sources {capi,core,examples,tests}/'*.'{c,cpp,cu} | xargs -P "$(nproc)" -n 4 clang-tidy-22 -p "$build" --quiet \
    --extra-arg=-march=native --extra-arg=-DHWY_COMPILE_ONLY_STATIC --extra-arg=-Wno-unknown-warning-option
  build_bindings "${languages[@]}"
  for_each_binding lint
}
