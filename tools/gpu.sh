# shellcheck shell=bash
# ./dev gpu. Apart from --bundle it installs and builds nothing, and needs no network.

gpu_stages=(tests large memcheck racecheck operators chains)
# So that any one stage fits into ten minutes on a rented machine. A rehearsal has no limit.
gpu_stage_seconds=450
# The exit status of bench/gpu.py, and ours, when all is right but not fast enough.
missed_target=3

# The one on the PATH is the one that has PyTorch and CuPy.
gpu_python=("${PYTHON:-python3}" -B)
gpu_pytest=("${gpu_python[@]}" -m pytest -q -p no:cacheprovider --tb=short --maxfail=20)

rehearsal=false
gpu_logs=$build/gpu-logs
gpu_status=0

# Lines are added as they come, so that a run which is cut off leaves what it has found.
summarize() {
  printf '%s\n' "$*" | tee --append "$gpu_logs/summary.log"
}

# logged STAGE COMMAND...: at an interrupt, pytest still describes the failures that it has seen.
logged() {
  local limit=$gpu_stage_seconds
  if $rehearsal; then limit=0; fi
  timeout --signal=INT --kill-after=15 "$limit" "${@:2}" 2>&1 | tee "$gpu_logs/$1.log"
}

# report STAGE STATUS [WORDS_FOR_SUCCESS]
report() {
  case $2 in
    0) summarize "$1: ${3:-passed}" ;;
    124) summarize "$1: FAILED, out of time after $gpu_stage_seconds s" ;;
    *) summarize "$1: FAILED with status $2" ;;
  esac
  if (($2 != 0)); then gpu_status=1; fi
}

# test_stage STAGE COMMAND...
test_stage() {
  local status=0 start=$SECONDS
  logged "$@" || status=$?
  report "$1" "$status" "passed in $((SECONDS - start)) s"
}

# sanitizer_stage TOOL TESTS
sanitizer_stage() {
  local allocation='import longaxis as lx; lx.ones(1, device=lx.Device("cuda"))'
  if $rehearsal; then
    summarize "$1: not run, since compute-sanitizer needs a GPU"
  elif [[ $(timeout 30 compute-sanitizer "${gpu_python[@]}" -c "$allocation" 2>&1) == \
    *"not supported"* ]]; then
    summarize "$1: not run, since compute-sanitizer does not support this machine"
  else
    # With small pieces, small arrays have several.
    test_stage "$1" env LONGAXIS_TILE_BYTES=256 compute-sanitizer \
      --tool "$1" --target-processes all --error-exitcode 1 "${gpu_pytest[@]}" "$2"
  fi
}

# benchmark_stage PART
benchmark_stage() {
  local status=0 success="results are right, and every speed target is met"
  if $rehearsal; then success="results are right; nothing was timed, since that needs a GPU"; fi
  logged "$1" "${gpu_python[@]}" "$root/bench/gpu.py" --part "$1" || status=$?
  if ((status == missed_target)); then
    summarize "$1: results are right, but a speed target is not met; see $1.log"
    if ((gpu_status == 0)); then gpu_status=$missed_target; fi
  else
    report "$1" "$status" "$success"
  fi
}

run_gpu_stage() {
  say "$1"
  case $1 in
    tests) test_stage tests "${gpu_pytest[@]}" "${device_suite[@]}" ;;
    large) test_stage large "${gpu_pytest[@]}" "$large_device" ;;
    memcheck) sanitizer_stage memcheck "$device_table" ;;
    racecheck) sanitizer_stage racecheck "$device_small_cases" ;;
    operators | chains) benchmark_stage "$1" ;;
  esac
}

# A machine may have cuBLAS only among its Python packages. That one is also what the peers use.
use_cublas_of_python() {
  local folder
  folder=$("${gpu_python[@]}" -c 'import pathlib, sys
found = [file for path in sys.path for file in pathlib.Path(path).glob("nvidia/*/lib/libcublas.so.13")]
print(found[0].parent if found else "")')
  LD_LIBRARY_PATH+=${folder:+:$folder}
}

# use_bundle FOLDER
use_bundle() {
  use_tree "$1"
  export LONGAXIS_TEST_DEVICE=cuda PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 PYTHONUNBUFFERED=1
  export LONGAXIS_CUDA_PLUGIN=$1/lib/liblongaxis_cuda.so
  if $rehearsal; then LONGAXIS_CUDA_PLUGIN=$1/lib/liblongaxis_emulated.so; fi
  "${gpu_python[@]}" -c 'import numpy' || fail "${gpu_python[0]} needs NumPy; PYTHON names another"
  "${gpu_python[@]}" -c 'import pytest' 2>/dev/null || PYTHONPATH+=:$1/fallback
  use_cublas_of_python
}

# run_gpu_stages STAGE...
run_gpu_stages() {
  local stage
  mkdir -p "$gpu_logs"
  "${gpu_python[@]}" "$root/bench/gpu_device.py" 2>&1 | tee "$gpu_logs/summary.log" ||
    fail "there is no device to test; ./dev gpu --emulated rehearses without one"
  for stage in "$@"; do run_gpu_stage "$stage"; done
  say "Summary, with the logs in $gpu_logs"
  cat "$gpu_logs/summary.log"
  return "$gpu_status"
}

run_gpu() {
  local bundle=$build/gpu-bundle stages=()
  if [[ ${1:-} == --bundle ]]; then
    (($# == 1)) || fail "gpu --bundle takes nothing more"
    install_packages "${test_packages[@]}"
    build_with_cuda tests
    make_bundle "$bundle"
    return
  fi
  while (($# > 0)); do
    if [[ $1 == --emulated ]]; then
      rehearsal=true
    elif [[ $1 == --logs ]]; then
      shift
      [[ -n ${1:-} ]] || fail "gpu --logs needs a folder"
      gpu_logs=$1
    elif printf '%s\n' "${gpu_stages[@]}" | grep -Fx -e "$1" >/dev/null; then
      stages+=("$1")
    elif [[ -d $1 ]]; then
      bundle=$1
    else
      fail "gpu takes --emulated, --logs, a bundle or a stage (${gpu_stages[*]}), not '$1'"
    fi
    shift
  done
  [[ -e $bundle/lib/liblongaxis.so.1 ]] || fail "$bundle is no bundle; ./dev gpu --bundle makes one"
  ((${#stages[@]} > 0)) || stages=("${gpu_stages[@]}")
  use_bundle "$(realpath "$bundle")"
  run_gpu_stages "${stages[@]}"
}
