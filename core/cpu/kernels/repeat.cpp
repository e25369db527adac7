// Runs are filled with whole vectors, so that short ones of any length take the same steps. The
// next run writes over the excess.
#include "cpu/kernels/repeat.h"

#include "cpu/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/repeat.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class K>
void repeat(const RunWindow window, const Block values, const Block out) {
  const hn::ScalableTag<K> d;
  constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  constexpr int64_t group = 4 * lanes;
  for (int64_t r = 0; r < out.rows; ++r) {
    const K* source = values.row<K>(r);
    K* line = out.row<K>(r);
    window.for_each([&](int64_t run, int64_t from, int64_t to) HWY_ATTR {
      const K value = source[run];
      const auto copies = hn::Set(d, value);
      if (to - from <= lanes && from + lanes <= out.columns)
        return hn::StoreU(copies, d, line + from);
      for (; from < to && from + group <= out.columns; from += group) {
        for (int64_t at = 0; at < group; at += lanes) hn::StoreU(copies, d, line + from + at);
      }
      for (; from < to; ++from) line[from] = value;
    });
  }
}

RepeatKernel find_repeat(DType dtype) {
  return with_bits(dtype, []<class K>(K) -> RepeatKernel { return repeat<K>; });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_repeat);

RepeatKernel repeat_kernel(DType dtype) { return LX_DISPATCH(find_repeat)(dtype); }

}  // namespace lx::cpu
#endif
