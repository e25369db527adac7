# shellcheck shell=bash
# ./dev gpu. Apart from --bundle it installs and builds nothing, and needs no network.

summary=()
stages_failed=0
rehearsal=false

# stage TITLE SECONDS COMMAND...: the limits add up to under 9 minutes. A rehearsal has none.
stage() {
  local limit=$2 start=$SECONDS status=0 outcome=passed
  if $rehearsal; then limit=0; fi
  say "$1"
  timeout --kill-after=3 "$limit" "${@:3}" || status=$?
  if ((status != 0)); then
    outcome="FAILED with status $status"
    if ((status == 124)); then outcome="FAILED, out of time"; fi
    stages_failed=$((stages_failed + 1))
  fi
  summary+=("$1: $outcome ($((SECONDS - start)) s)")
}

first_allocation='import longaxis as lx; lx.ones(1, device=lx.Device("cuda"))'

# sanitizer_stage TOOL SECONDS PYTHON -B ARGUMENT...
sanitizer_stage() {
  if $rehearsal; then
    summary+=("compute-sanitizer $1: not run, since it needs a GPU")
  elif [[ $(compute-sanitizer "${@:3:2}" -c "$first_allocation" 2>&1) == *"not supported"* ]]; then
    summary+=("compute-sanitizer $1: not run, since it does not support this machine")
  else
    # With few blocks and small pieces, each block takes several in turn.
    stage "compute-sanitizer $1" "$2" env LONGAXIS_GRID_BLOCKS=2 LONGAXIS_TILE_BYTES=256 \
      compute-sanitizer --tool "$1" --target-processes all --error-exitcode 1 "${@:3}"
  fi
}

# run_stages BUNDLE
run_stages() {
  # The one on the PATH is the one that has PyTorch and CuPy.
  local interpreter=("${PYTHON:-python3}" -B)
  local tests=("${interpreter[@]}" -m pytest -q -p no:cacheprovider --tb=short --maxfail=20)
  use_tree "$1"
  export LONGAXIS_TEST_DEVICE=cuda PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
  export LONGAXIS_CUDA_PLUGIN=$1/lib/liblongaxis_cuda.so
  if $rehearsal; then LONGAXIS_CUDA_PLUGIN=$1/lib/liblongaxis_emulated.so; fi
  "${interpreter[@]}" -c 'import numpy' || fail "${interpreter[0]} needs NumPy; PYTHON names another"
  "${interpreter[@]}" -c 'import pytest' 2>/dev/null || PYTHONPATH+=:$1/fallback
  "${interpreter[@]}" -c 'import longaxis as lx; print(lx.describe_device(lx.Device("cuda")).name)' ||
    fail "there is no device to test; ./dev gpu --emulated rehearses without one"

  stage "operator tests" 170 "${tests[@]}" "${device_suite[@]}"
  stage "past 2^32 elements" 60 "${tests[@]}" "$large_device"
  sanitizer_stage memcheck 70 "${tests[@]}" "$device_table"
  sanitizer_stage racecheck 70 "${tests[@]}" "$device_small_cases"
  stage "benchmark" 150 "${interpreter[@]}" "$root/bench/gpu.py"
  if $rehearsal; then summary+=("timing beside PyTorch and CuPy: not run, since it needs a GPU"); fi

  say "Summary"
  printf '%s\n' "${summary[@]}"
  ((stages_failed == 0))
}

run_gpu() {
  local bundle=$build/gpu-bundle
  case ${1:-} in
    --bundle)
      (($# == 1)) || fail "gpu --bundle takes nothing more"
      install_packages "${test_packages[@]}"
      build_with_cuda tests
      make_bundle "$bundle"
      return
      ;;
    --emulated)
      rehearsal=true
      shift
      ;;
    -*) fail "gpu takes --bundle or --emulated, not '$1'" ;;
  esac
  (($# <= 1)) || fail "gpu takes one bundle"
  bundle=${1:-$bundle}
  [[ -e $bundle/lib/liblongaxis.so.1 ]] || fail "$bundle is no bundle; ./dev gpu --bundle makes one"
  run_stages "$(realpath "$bundle")"
}
