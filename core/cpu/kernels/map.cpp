// Elementwise operations: one read of each input, and one write.
#include "cpu/kernels/map.h"

#include <functional>

#include "cpu/kernels/dispatch.h"
#include "exec/functors.h"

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

/// For operations that wrap, and so do not depend on an integer's sign.
template <class Op>
MapKernel wrapping(DType dtype) {
  return with_type(dtype, [&]<class T>(T) {
    using Element = std::conditional_t<std::integral<T>, Bits<T>, T>;
    return MapKernel{binary<Op, Element, Element, Element>, dtype};
  });
}

template <class Op>
MapKernel floating(DType dtype) {
  return with_type(dtype, [&]<class T>(T) -> MapKernel {
    if constexpr (Floating<T>) return {binary<Op, T, T, T>, dtype};
    fail(Status::internal_error, "there is no kernel for ", dtype);
  });
}

template <class Op>
MapKernel comparison(DType a, DType b) {
  if (a != b) {
    return {a == DType::int64 ? binary<Op, int64_t, uint64_t, Bool>
                              : binary<Op, uint64_t, int64_t, Bool>,
            DType::boolean};
  }
  return with_type(a, []<class T>(T) { return MapKernel{binary<Op, T, T, Bool>, DType::boolean}; });
}

MapKernel find_map(MapOp op, DType first, DType last) {
  switch (op) {
    case MapOp::add:
      return wrapping<functors::Add>(first);
    case MapOp::subtract:
      return wrapping<functors::Subtract>(first);
    case MapOp::multiply:
      return wrapping<functors::Multiply>(first);
    case MapOp::divide:
      return floating<std::divides<>>(first);
    case MapOp::equal:
      return comparison<functors::Equal>(first, last);
    case MapOp::not_equal:
      return comparison<functors::NotEqual>(first, last);
    case MapOp::less:
      return comparison<functors::Less>(first, last);
    case MapOp::less_equal:
      return comparison<functors::LessEqual>(first, last);
    case MapOp::where:
      return with_bits(last, [&]<class K>(K) { return MapKernel{choose<K>, last}; });
  }
  __builtin_unreachable();
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_map);

MapKernel map_kernel(MapOp op, std::span<const MapInput> inputs) {
  return LX_DISPATCH(find_map)(op, inputs.front().as, inputs.back().as);
}

}  // namespace lx::cpu
#endif
