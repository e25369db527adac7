// Conversions on the way into and out of other kernels. One side is always in the cache.
#include "cpu/kernels/convert.h"

#include "cpu/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/convert.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class From, class To>
void convert(const void* from, void* to, int64_t count) {
  const auto* __restrict source = static_cast<const From*>(from);
  auto* __restrict target = static_cast<To*>(to);
  for (int64_t i = 0; i < count; ++i) target[i] = cast<To>(source[i]);
}

template <class K>
void blank(const Match& match, const void* from, void* to, int64_t count) {
  const Match blanked = match;
  const auto* source = static_cast<const K*>(from);
  auto* target = static_cast<K*>(to);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) target[i] = blanked.holds(source[i]) ? K{0} : source[i];
}

ConvertKernel find_convert(DType from, DType to) {
  return with_type(from, [&]<class From>(From) {
    return with_type(to, []<class To>(To) -> ConvertKernel {
      // Wrapping does not depend on the target's sign.
      constexpr bool wraps = std::integral<To> && !Floating<From>;
      return convert<From, std::conditional_t<wraps, Bits<To>, To>>;
    });
  });
}

BlankKernel find_blank(DType dtype) {
  return with_bits(dtype, []<class K>(K) -> BlankKernel { return blank<K>; });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_convert);
HWY_EXPORT(find_blank);

ConvertKernel convert_kernel(DType from, DType to) { return LX_DISPATCH(find_convert)(from, to); }
BlankKernel blank_kernel(DType dtype) { return LX_DISPATCH(find_blank)(dtype); }

}  // namespace lx::cpu
#endif
