# shellcheck shell=bash
# Building the CUDA plug-in, and testing the back end on the emulated device.

# These go through the harness, so LONGAXIS_TEST_DEVICE moves them to the device.
device_suite=(
  "$properties"/test_{every_operator,axis_operators,conversion,deferred_programs,gradients,promotion,random}.py
  "$properties"/test_device_*.py
)
device_table=$properties/test_device_table.py
device_small_cases=$device_table::test_a_few_small_cases_agree_with_the_cpu
large_device=$root/tests/python/large_device
shrunken_device=("${shrunken[@]}" LONGAXIS_GRID_BLOCKS=3)

# build_with_cuda PRESET: for the default architectures, unless the preset names others.
build_with_cuda() {
  local nvcc
  if ! nvcc=$(command -v nvcc); then
    install_from_conda_forge cuda "${cuda_packages[@]}"
    nvcc=$build/tools/cuda/bin/nvcc
  fi
  local options=(-DLONGAXIS_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc")
  [[ $1 == all ]] || options+=(-UCMAKE_CUDA_ARCHITECTURES)
  configure "$1" "${options[@]}"
  compile "$build"
}

test_compiled_kernels() {
  say "The kernels' machine code"
  install_cuobjdump
  PATH=$build/tools/cuobjdump/bin:$PATH LONGAXIS_CUDA_PLUGIN=$build/lib/liblongaxis_cuda.so \
    "${pytest[@]}" "$root/tests/python/compiled"
}

install_cuobjdump() {
  install_from_conda_forge cuobjdump cuda-version=13.0 cuda-cuobjdump cuda-nvdisasm
}

# emulated PLUGIN [VARIABLE=VALUE...] COMMAND...
emulated() {
  env LONGAXIS_TEST_DEVICE=cuda LONGAXIS_CUDA_PLUGIN="$1" "${@:2}"
}

test_emulated_table() {
  say "The emulated device: the whole table against the CPU"
  emulated "$build/lib/liblongaxis_emulated.so" "${pytest[@]}" "$device_table"
}

test_emulated() {
  local plugin=$build/lib/liblongaxis_emulated.so
  say "The emulated device: default limits"
  emulated "$plugin" "${pytest[@]}" "${parallel[@]}" "${device_suite[@]}"
  say "The emulated device: shrunken limits"
  local suite=("$properties"/test_device_*.py)
  if is_exhaustive; then suite=("${device_suite[@]}"); fi
  emulated "$plugin" "${shrunken_device[@]}" "${pytest[@]}" "${parallel[@]}" "${suite[@]}"
  say "The emulated device: the benchmark's results"
  emulated "$plugin" "$python" -B "$root/bench/gpu.py"
}

test_emulated_large() {
  say "The emulated device: past 2^32 elements"
  local chosen=(-m "not exhaustive")
  if is_exhaustive; then chosen=(); fi
  emulated "$build/lib/liblongaxis_emulated.so" "${pytest[@]}" "$large_device" "${chosen[@]}"
}

test_emulated_races() {
  # TSan cannot place its shadow memory among the addresses that newer kernels randomize.
  local run=(
    LONGAXIS_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
    TSAN_OPTIONS=halt_on_error=1 setarch -R env LD_PRELOAD="$(c++ -print-file-name=libtsan.so)"
    "${pytest[@]}" --capture=sys
  )
  local plugin=$build/lib/liblongaxis_emulated_tsan.so
  local cases=$device_small_cases
  if is_exhaustive; then cases=$device_table; fi
  say "The emulated device: under TSan, default limits"
  emulated "$plugin" "${run[@]}" "$cases"
  say "The emulated device: under TSan, shrunken limits"
  emulated "$plugin" "${shrunken[@]}" "${run[@]}" "$device_small_cases"
}

# test_emulated_bounds TREE VARIABLE=VALUE...: the variables load ASan into Python.
test_emulated_bounds() {
  local run=("$1/lib/liblongaxis_emulated.so" "${@:2}")
  local tests=("${pytest[@]}" "${parallel[@]}" --capture=sys)
  # With default limits, only large arrays are deferred.
  local expressions=$properties/test_device_expressions.py suite=() file
  for file in "$properties"/test_device_*.py; do
    if [[ $file != "$expressions" ]] || is_exhaustive; then suite+=("$file"); fi
  done
  say "The emulated device: sanitized, default limits"
  # That one checks a budget, as it has without ASan, under which it takes a minute.
  emulated "${run[@]}" "${tests[@]}" "${suite[@]}" -k "not a_reduction_keeps_to_its_scratch"
  say "The emulated device: sanitized, shrunken limits"
  local cases=$device_small_cases
  if is_exhaustive; then cases=$device_table; fi
  emulated "${run[@]}" "${shrunken_device[@]}" "${tests[@]}" "$cases" "$expressions"
}
