// Elementwise functions as plain loops: one read of each input, and one write.
#include "cpu/kernels/map.h"

#include "cpu/kernels/dispatch.h"
#include "math/map_dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/map.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/integer_functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <MapOp op, class Result, class... Inputs>
struct Loop {
  HWY_FLATTEN static void over(int64_t count, Result* results, const Inputs*... operands) {
    const int64_t done = integers::compute_some(MapFunction<op>{}, count, results, operands...);
#pragma omp simd
    for (int64_t i = done; i < count; ++i)
      results[i] = cast<Result>(MapFunction<op>{}(operands[i]...));
  }

  template <size_t... input>
  static MapLoop erased(std::index_sequence<input...> /*each input*/) {
    return run<input...>;
  }

  template <size_t... input>
  HWY_FLATTEN static void run(const void* const* inputs, void* out, int64_t count) {
    over(count, static_cast<Result*>(out), static_cast<const Inputs*>(inputs[input])...);
  }
};

MapLoop find_plain(MapOp op, DType first, DType last) {
  MapLoop found = nullptr;
  with_map_types(
      op, first, last,
      [&]<MapOp known, class Result, class... Inputs>(MapFunction<known>, Result, Inputs...) {
        if constexpr (!(Half<Inputs> || ...) || traits(known).has(map_traits::unwidened))
          found = Loop<known, Result, Inputs...>::erased(std::index_sequence_for<Inputs...>());
      });
  return found;
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_plain);

MapLoop plain_function(MapOp op, DType first, DType last) {
  return LX_DISPATCH(find_plain)(op, first, last);
}

}  // namespace lx::cpu
#endif
