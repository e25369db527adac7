// Elementwise operations: one read of each input, and one write.
#include "cpu/kernels/map.h"

#include "cpu/kernels/dispatch.h"
#include "exec/map_types.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/map.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class Op, class A, class B, class Result>
void binary(const void* const* inputs, void* out, int64_t count) {
  const auto* a = static_cast<const A*>(inputs[0]);
  const auto* b = static_cast<const B*>(inputs[1]);
  auto* results = static_cast<Result*>(out);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) results[i] = cast<Result>(Op{}(widen(a[i]), widen(b[i])));
}

template <class K>
void choose(const void* const* inputs, void* out, int64_t count) {
  const auto* condition = static_cast<const uint8_t*>(inputs[0]);
  const auto* a = static_cast<const K*>(inputs[1]);
  const auto* b = static_cast<const K*>(inputs[2]);
  auto* results = static_cast<K*>(out);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    const K if_true = a[i];
    const K if_false = b[i];
    results[i] = condition[i] != 0 ? if_true : if_false;
  }
}

/// Other operations take half precision through float32.
template <class Op>
concept StepsInHalves = std::same_as<Op, functors::NextAfter<Float16>> ||
                        std::same_as<Op, functors::NextAfter<BFloat16>>;

MapKernel find_map(MapOp op, DType first, DType last) {
  if (op == MapOp::where)
    return with_bits(last, [&]<class K>(K) { return MapKernel{choose<K>, last}; });
  MapKernel kernel{};
  with_binary_types(op, first, last,
                    [&]<class Op, class A, class B, class Result>(Op, A, B, Result, DType result) {
                      if constexpr (!Half<A> || StepsInHalves<Op>)
                        kernel = {binary<Op, A, B, Result>, result};
                    });
  return kernel;
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_map);

MapKernel map_kernel(MapOp op, DType first, DType last) {
  return LX_DISPATCH(find_map)(op, first, last);
}

}  // namespace lx::cpu
#endif
