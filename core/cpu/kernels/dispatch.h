// Each kernel file is compiled once per SIMD target, and exports functions that look a kernel up.
// Kernels are plain loops where the compiler vectorizes them well, and use Highway's operations
// where it does not. They must also compile for HWY_SCALAR, whose vectors have one lane.
#pragma once

// Every further target would lengthen the build for little gain.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
// The baseline too, even where the compiler may assume better, as it does on Arm.
#define HWY_COMPILE_ALL_ATTAINABLE

#include <hwy/targets.h>

#include <cstddef>

namespace lx::cpu {

/// Where the chosen target is in Highway's tables. We do not use Highway's own choice, because
/// LONGAXIS_SIMD would then change it for every other library in the process.
size_t target_index();

}  // namespace lx::cpu

#define LX_DISPATCH(function) HWY_DISPATCH_TABLE(function)[::lx::cpu::target_index()]
