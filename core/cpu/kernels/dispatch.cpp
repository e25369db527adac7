#include "cpu/kernels/dispatch.h"

#include <string>

#include "backend/devices.h"
#include "runtime/once.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

struct Target {
  const char* name;
  int64_t bits;
};

constexpr Target best_first[] = {
    {"avx512", HWY_AVX3},
    {"avx2", HWY_AVX2},
    {"neon", HWY_NEON},
    {"baseline", HWY_EMU128 | HWY_SCALAR},
};

Target choose_target() {
  const int64_t usable =
      HWY_TARGETS & (hwy::SupportedTargets() | HWY_STATIC_TARGET | HWY_EMU128 | HWY_SCALAR);
  const std::string& wanted = settings().simd;
  std::string names;
  for (const Target& target : best_first) {
    if ((target.bits & usable) == 0) continue;
    if (wanted.empty() || wanted == target.name) return target;
    names += (names.empty() ? "" : ", ") + to_text(target.name);
  }
  fail(Status::invalid_argument, "LONGAXIS_SIMD is '", wanted, "', but this machine has ", names);
}

size_t find_index() {
  hwy::ChosenTarget choice;
  choice.Update(once<choose_target>().bits);
  constexpr bool only_one = (HWY_TARGETS & (HWY_TARGETS - 1)) == 0;
  return only_one ? 0 : choice.GetIndex();
}

}  // namespace

const char* simd_name() { return once<choose_target>().name; }
size_t target_index() { return once<find_index>(); }

}  // namespace lx::cpu
