# shellcheck shell=bash
# ./dev fuzz

# run_fuzzers [SECONDS]
run_fuzzers() {
  local tree=$build/fuzz format
  [[ ${1:-600} =~ ^[1-9][0-9]*$ ]] || fail "fuzz takes a number of seconds, not '$1'"
  install_packages "${test_packages[@]}" clang-19 libclang-rt-19-dev
  cmake -S "$root/tests/fuzz" -B "$tree" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 >/dev/null
  cmake --build "$tree" --parallel "$(nproc)" >&2
  "$python" -B "$root/tests/fuzz/seeds.py" "$tree/corpus"
  for format in npy params safetensors; do
    say "Fuzzing $format"
    "$tree/fuzz_$format" -max_total_time="${1:-600}" -timeout=1 -malloc_limit_mb=128 -verbosity=0 \
      -use_value_profile=1 -print_final_stats=1 -artifact_prefix="$tree/" "$tree/corpus/$format"
  done
}
