# shellcheck shell=bash
# ./dev test

# With these, an array of a thousand elements crosses every seam between tiles, chunks and threads.
shrunken=(LONGAXIS_TILE_BYTES=64 LONGAXIS_CHUNK_BYTES=256 LONGAXIS_NUM_THREADS=3)
pytest=("$python" -B -m pytest -q -p no:cacheprovider)
# Small cases spend their time in Python, so they get a process for each core.
parallel=(--numprocesses auto --maxprocesses 8)
properties=$root/tests/python/properties
large=$root/tests/python/large

# Whether to run the combinations of settings that CI has no time for.
is_exhaustive() {
  [[ -n ${LONGAXIS_TEST_EXHAUSTIVE:-} ]]
}

# test_with_tiles TITLE [VARIABLE=VALUE...]
test_with_tiles() {
  say "Against NumPy: $1 tiles"
  env "${@:2}" "${pytest[@]}" "${parallel[@]}" "$properties"
}

# test_files [VARIABLE=VALUE...]
test_files() {
  say "Files"
  env "$@" "${pytest[@]}" "$root/tests/python/files"
}

simd_target() {
  "$python" -B -c 'import longaxis; print(longaxis.simd_target())'
}

test_best_target() {
  say "The C ABI"
  ctest --test-dir "$build" --output-on-failure
  say "The operator table's examples"
  "${pytest[@]}" "$build/generated/test_examples.py"
  say "The record of the interface"
  "${pytest[@]}" "$root/tests/python/interface"
  test_with_tiles "$(simd_target), default"
  test_with_tiles "$(simd_target), shrunken" "${shrunken[@]}"
  test_files
  test_files "${shrunken[@]}"
  say "In other people's processes"
  "${pytest[@]}" "${parallel[@]}" "$root/tests/python/hosts"
}

# The seams between tiles are the same on every target, so these need only the default ones.
test_other_targets() {
  local target best
  best=$(simd_target)
  for target in avx512 avx2 neon baseline; do
    if ! LONGAXIS_SIMD=$target simd_target &>/dev/null; then
      say "Skipping $target, which this machine lacks"
    elif [[ $target != "$best" ]]; then
      test_with_tiles "$target, default" LONGAXIS_SIMD="$target"
    fi
  done
}

test_under_sanitizers() (
  say "Under ASan and UBSan"
  build_tree "$build/sanitized" -DLONGAXIS_TESTS=ON -DLONGAXIS_SANITIZE=memory -DLONGAXIS_CUDA=OFF
  use_tree "$build/sanitized"
  ctest --test-dir "$build/sanitized" --output-on-failure --label-exclude large
  # Python is not built with ASan, and never frees some memory; the C suite looks for leaks.
  local asan=(
    LONGAXIS_TEST_ONE_TARGET=1 ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
    LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)"
  )
  if is_exhaustive; then test_with_tiles "sanitized, default" "${asan[@]}"; fi
  test_with_tiles "sanitized, shrunken" "${asan[@]}" "${shrunken[@]}"
  test_files "${asan[@]}"
  test_emulated_bounds "$build/sanitized" "${asan[@]}"
)

test_races() (
  say "Under TSan"
  configure "$build/races" -DLONGAXIS_TESTS=ON -DLONGAXIS_SANITIZE=threads -DLONGAXIS_CUDA=OFF
  cmake --build "$build/races" --parallel "$(nproc)" --target race_tests >&2
  use_tree "$build/races"
  ctest --test-dir "$build/races" --output-on-failure
)

test_samples() {
  say "The manual's samples"
  local compiler
  compiler=$(scala3_class_path)
  CLASSPATH=$CLASSPATH:$spark_jar:$compiler:$spark_tree/home/jars/'*' \
    LONGAXIS_CUDA_PLUGIN=$build/lib/liblongaxis_emulated.so \
    "${pytest[@]}" "$root/tests/python/manual"
}

# test_large [PYTEST_OPTION...]
test_large() {
  say "Past 2^32 elements"
  "${pytest[@]}" "$large" "$@"
}

test_variants() {
  test_other_targets
  test_emulated
  test_emulated_races
  test_under_sanitizers
  test_races
}

# side_by_side FIRST SECOND: for a first step that uses one core. Its output comes last.
side_by_side() (
  log=$(mktemp)
  trap 'jobs -p | xargs -r pkill -P || true; cat "$log"; rm "$log"' EXIT
  "$1" &>"$log" &
  "$2"
  wait $!
)

run_tests() {
  if [[ ${1:-} == spark ]]; then
    test_spark
    return
  fi
  if [[ ${1:-} == install ]]; then
    in_empty_folder try_from_git
    return
  fi
  if is_binding "${1:-}"; then
    test_bindings "$1"
    [[ ${2:-} != --all ]] || test_installed "$1"
    return
  fi
  [[ ${1:-} =~ ^(|c|--all|--large)$ ]] || fail "test takes a language, spark, install, --all or --large, not '$1'"
  install_packages "${test_packages[@]}"
  if [[ ${1:-} == --all ]]; then
    build_with_cuda -DLONGAXIS_TESTS=ON -DCMAKE_CUDA_ARCHITECTURES=90-real
  else
    # One left by an earlier build could be older than the library that would load it.
    rm -f "$build/lib/liblongaxis_cuda.so"
    build_tree "$build" -DLONGAXIS_TESTS=ON -DLONGAXIS_CUDA=OFF
  fi
  use_tree "$build"
  case ${1:-} in
    "" | c)
      test_best_target
      test_emulated_table
      test_large -m main_job
      [[ -n ${1:-} ]] || test_bindings "${languages[@]}"
      ;;
    --all)
      test_best_target
      in_empty_folder try_library_packages
      test_large -m "main_job or primitive"
      side_by_side test_emulated_large test_variants
      test_bindings "${languages[@]}"
      test_installed "${languages[@]}"
      test_spark
      test_samples
      ;;
    --large)
      local operators=${*:2}
      test_large -k "${operators// / or }"
      ;;
  esac
}
