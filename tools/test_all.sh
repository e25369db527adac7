# shellcheck shell=bash
# ./dev test --all: one build, and then two series of stages side by side.

# test_all [--lint]
test_all() {
  local lint=$1
  start_timings
  install_for_all
  timed "Build the library, the tests and the plug-ins" build_with_cuda all
  use_tree "$build"
  for_each_binding use
  timed "Build the bindings" for_each_binding build
  side_by_side large_stages small_stages
}

# Stages that run side by side cannot share apt.
install_for_all() {
  install_packages "${test_packages[@]}" "${packaging_packages[@]}" swig
  install_zarr_python
  install_cuobjdump
  for_each_binding prepare
  install_packages "${r_test_packages[@]}" "${perl_test_packages[@]}"
  [[ -n $lint ]] || return 0
  install_linters
  install_packages "${r_lint_packages[@]}" "${perl_lint_packages[@]}"
}

# These may take most of the memory, or share a binding's folders.
large_stages() {
  timed "The emulated device, past 2^32 elements" test_emulated_large
  timed "The C ABI and its hosts" test_abi
  timed "The command" test_command
  timed "Past 2^32 elements" test_large -m "main_job or primitive"
  timed "R" test_r
  timed "Perl" test_perl
  timed "R and Perl, installed" test_installed r perl
  timed "Java and Scala" test_java
  timed "Build the Spark module" build_spark_module
  timed "Spark" test_spark
  timed "Spark, packaged" in_empty_folder try_spark_package
  timed "The JARs, installed" test_installed java
  timed "The manual's samples" test_samples
  [[ -z $lint ]] || timed "Lint Java and Scala" lint_java
}

small_stages() {
  timed "Against NumPy, and files" test_best_target
  if is_exhaustive; then timed "Shrunken tiles, unsanitized" test_seams; fi
  timed "Other SIMD targets" test_other_targets
  timed "The kernels' machine code" test_compiled_kernels
  timed "The emulated device" test_emulated
  timed "The emulated device, under TSan" test_emulated_races
  timed "Build under ASan and UBSan" build_asan
  timed "Under ASan and UBSan" test_under_asan
  timed "Under TSan, with its build" test_under_tsan
  timed "The C library's packages" in_empty_folder try_library_packages
  if [[ -n $lint ]]; then
    timed "Lint R" lint_r
    timed "Lint Perl" lint_perl
    timed "Lint the rest" lint_sources
  fi
}
