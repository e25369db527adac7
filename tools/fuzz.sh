# shellcheck shell=bash
# ./dev fuzz

fuzzed_formats=(netcdf npy params plink safetensors text zarr)

# run_fuzzers [SECONDS [FORMAT...]]
run_fuzzers() {
  local tree=$build/fuzz seconds=${1:-600} formats=("${@:2}") format
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "fuzz takes a number of seconds, not '$1'"
  ((${#formats[@]} > 0)) || formats=("${fuzzed_formats[@]}")
  for format in "${formats[@]}"; do
    [[ " ${fuzzed_formats[*]} " == *" $format "* ]] || fail "fuzz takes any of ${fuzzed_formats[*]}"
  done
  install_packages "${test_packages[@]}" clang-19 libclang-rt-19-dev
  cmake -S "$root/tests/fuzz" -B "$tree" -G Ninja -DCMAKE_C_COMPILER=clang-19 \
    -DCMAKE_CXX_COMPILER=clang++-19 >/dev/null
  compile "$tree"
  "$python" -B "$root/tests/fuzz/seeds.py" "$tree/corpus"
  for format in "${formats[@]}"; do
    say "Fuzzing $format"
    # Small pieces, so that a small input has seams between them.
    LONGAXIS_TILE_BYTES=64 LONGAXIS_CHUNK_BYTES=256 LONGAXIS_NUM_THREADS=1 "$tree/fuzz_$format" \
      -max_total_time="$seconds" -timeout=5 -malloc_limit_mb=128 -verbosity=0 -use_value_profile=1 \
      -print_final_stats=1 -artifact_prefix="$tree/" "$tree/corpus/$format"
  done
}
