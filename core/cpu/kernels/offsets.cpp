// The baseline has no vector comparison of 64-bit integers, so even this loop gains by a target.
#include "cpu/kernels/offsets.h"

#include <algorithm>

#include "cpu/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/offsets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

void find_offsets(const int64_t* __restrict indices, int64_t count, uint64_t length, int64_t step,
                  int64_t* __restrict offsets) {
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t position = indices[i] + (indices[i] < 0 ? length : 0);
    offsets[i] = static_cast<int64_t>(std::min(position, length - 1)) * step;
  }
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_offsets);

void indices_to_offsets(const int64_t* indices, int64_t count, int64_t length, int64_t step,
                        int64_t* offsets) {
  LX_DISPATCH(find_offsets)(indices, count, length, step, offsets);
}

}  // namespace lx::cpu
#endif
