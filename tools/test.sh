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
  env "$@" LONGAXIS_TEST_ZARR_PYTHON="$build/tools/zarr/bin/python" \
    "${pytest[@]}" "$root/tests/python/files"
}

# Debian 12 has only version 2. Without it, the tests that compare with it are skipped.
install_zarr_python() {
  command -v micromamba >/dev/null || return 0
  install_from_conda_forge zarr 'zarr>=3.1'
}

# Prints the target in use, or nothing if the library says that this machine lacks the one asked for.
simd_target() {
  "$python" -B - <<'END'
import longaxis as lx

try:
    print(lx.simd_target())
except lx.Error as error:
    if error.status != lx.Status.INVALID_ARGUMENT:
        raise
END
}

test_abi() {
  say "The C ABI"
  ctest --test-dir "$build" --output-on-failure
  say "In other people's processes"
  "${pytest[@]}" "${parallel[@]}" "$root/tests/python/hosts"
}

test_best_target() {
  say "The operator table's examples"
  "${pytest[@]}" "$build/generated/test_examples.py"
  say "The record of the interface, and the layers"
  "${pytest[@]}" "$root/tests/python/interface"
  test_with_tiles default
  test_files
}

# test_seams [VARIABLE=VALUE...]
test_seams() {
  test_with_tiles shrunken "${shrunken[@]}" "$@"
  test_files "${shrunken[@]}" "$@"
}

# Only the kernels differ between targets, so these need only the tests of what they write.
test_other_targets() {
  local target best found suite=(
    "$properties"/test_every_operator.py::test_matches_its_oracle_in_every_{dtype,shape,layout}
    "$properties"/test_every_operator.py::test_writes_out_in_every_layout_and_nothing_around_it
    "$properties"/test_every_operator.py::test_out_may_start_where_an_input_does
    "$properties"/test_{accuracy,axis_operators,conversion,distributions,elementwise}.py
    "$properties"/test_{matrix_products,mid_size,order_statistics,picking,pitfalls,random}.py
    "$properties"/test_{reductions,repeatability,sorting,statistics}.py
  )
  best=$(simd_target)
  for target in avx512 avx2 neon baseline; do
    found=$(LONGAXIS_SIMD=$target simd_target)
    if [[ -z $found && $target != baseline ]]; then
      say "Skipping $target, which this machine lacks"
    elif [[ $found != "$target" ]]; then
      fail "LONGAXIS_SIMD=$target chose '$found'"
    elif [[ $target != "$best" ]]; then
      say "Against NumPy: the kernels for $target"
      LONGAXIS_SIMD=$target "${pytest[@]}" "${parallel[@]}" "${suite[@]}"
    fi
  done
}

build_asan() {
  configure asan
  compile "$build/asan"
}

test_under_asan() (
  use_tree "$build/asan"
  local options=(--label-exclude large --parallel "$(nproc)")
  is_exhaustive || options+=(--exclude-regex faults.deferred)
  ctest --test-dir "$build/asan" --output-on-failure "${options[@]}"
  # Python is not built with ASan, and never frees some memory; the C suite looks for leaks.
  # Recording the stack of each of its allocations would add a quarter to the time.
  local asan=(
    LONGAXIS_TEST_ONE_TARGET=1
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=32
    LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)"
  )
  if is_exhaustive; then
    test_with_tiles default "${asan[@]}"
    test_files "${asan[@]}"
  fi
  test_seams "${asan[@]}"
  test_emulated_bounds "$build/asan" "${asan[@]}"
)

test_under_tsan() (
  configure tsan
  compile "$build/tsan" race_tests
  use_tree "$build/tsan"
  ctest --test-dir "$build/tsan" --output-on-failure
)

test_command() {
  say "The longaxis command"
  "${pytest[@]}" "$root/tests/python/command"
}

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
  # Each case can then reuse the pages of the one before, which is most of its time.
  LONGAXIS_CACHE_LIMIT=9G "${pytest[@]}" "$large" "$@"
}

test_library() {
  test_abi
  test_command
  test_best_target
  test_seams
  test_emulated_table
  test_large -m main_job
}

build_for_tests() {
  install_packages "${test_packages[@]}"
  install_zarr_python
  # One left by an earlier build could be older than the library that would load it.
  rm -f "$build/lib/liblongaxis_cuda.so"
  preset=tests build_bindings "$@"
}

run_tests() {
  case ${1:-} in
    "")
      build_for_tests "${languages[@]}"
      test_library
      for_each_binding test
      ;;
    c)
      build_for_tests
      test_library
      ;;
    java | r | perl)
      build_bindings "$1"
      "test_$1"
      [[ ${2:-} != --all ]] || test_installed "$1"
      ;;
    spark)
      install_packages procps
      build_spark
      test_spark
      in_empty_folder try_spark_package
      ;;
    install) in_empty_folder try_from_git ;;
    portable) test_portable ;;
    arm) test_arm ;;
    --all)
      [[ ${2:-} =~ ^(|--lint)$ ]] || fail "test --all takes --lint, not '$2'"
      test_all "${2:-}"
      ;;
    --large)
      local operators=${*:2}
      if [[ $operators == r ]]; then
        build_bindings r
        test_r_large
        return
      fi
      build_for_tests
      test_large -k "${operators// / or }"
      ;;
    *) fail "test takes a language, spark, install, portable, arm, --all or --large, not '$1'" ;;
  esac
}
