// The elementwise functions that need no vector library: one read of each input, and one write.
#include <utility>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/map.h"
#include "exec/functions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/plain_functions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <MapOp op, class T, size_t... input>
HWY_FLATTEN void loop(const void* const* inputs, void* out, int64_t count) {
  const T* const operands[] = {static_cast<const T*>(inputs[input])...};
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (is_float_test(op)) {
      static_cast<Bool*>(out)[i] = static_cast<Bool>(functions::holds(op, operands[input][i]...));
    } else {
      static_cast<T*>(out)[i] = functions::evaluate(op, operands[input][i]...);
    }
  }
}

template <MapOp op, class T, size_t... input>
constexpr MapLoop loop_for(std::index_sequence<input...> /*each input*/) {
  return loop<op, T, input...>;
}

/// Sets `found` if the operation is one of those listed.
template <class T, size_t arity, MapOp... listed>
void offer(MapOp op, MapLoop& found) {
  ((found = op == listed ? loop_for<listed, T>(std::make_index_sequence<arity>()) : found), ...);
}

MapLoop find_plain(MapOp op, DType dtype) {
  using enum MapOp;
  MapLoop found = nullptr;
  with_type(dtype, [&]<class T>(T) {
    if constexpr (std::is_signed_v<T>) offer<T, 1, abs>(op, found);
    if constexpr (std::is_arithmetic_v<T>) {
      offer<T, 1, sign>(op, found);
      offer<Unsigned<T>, 1, negative>(op, found);
      offer<T, 2, floor_divide, maximum, minimum, remainder>(op, found);
      offer<T, 3, clip>(op, found);
    }
    if constexpr (std::integral<T>) {
      offer<T, 2, pow, right_shift>(op, found);
      offer<Unsigned<T>, 2, bitwise_and, bitwise_or, bitwise_xor, left_shift>(op, found);
    }
    if constexpr (std::floating_point<T>) {
      offer<T, 1, ceil, floor, round, trunc, sqrt, digamma, isfinite, isinf, signbit>(op, found);
      offer<T, 2, copysign>(op, found);
      offer<T, 4, nan_to_num>(op, found);
    }
  });
  return found;
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_plain);

MapLoop plain_function(MapOp op, DType dtype) { return LX_DISPATCH(find_plain)(op, dtype); }

}  // namespace lx::cpu
#endif
