#include "grad/gradients.h"
#include "grad/rules.h"
#include "grad/scans.h"
#include "ops/support/axes.h"

namespace lx::grad {

using namespace ops;

namespace {

/// The gradient of positions [start, stop) of what diff joined: the differences of g with n zeros
/// at each end, negated n times.
Array differenced_back(const Array& g, int64_t axis, int64_t n, int64_t start, int64_t stop) {
  const auto zeros = [&](int64_t extent) {
    ArrayMeta meta(g);
    meta.shape[axis] = extent;
    return constant(0, meta);
  };
  const int64_t first = std::clamp<int64_t>(start - n, 0, g.shape()[axis]);
  const int64_t last = std::min(stop, g.shape()[axis]);
  const int64_t before = std::max<int64_t>(n - start, 0);
  const int64_t after = stop - start + n - before - (last - first);
  const Array gradient =
      diff(sliced(g, axis, first, last), n, axis, zeros(before), zeros(after), {});
  return n % 2 == 0 ? gradient : negative(gradient, gradient);
}

}  // namespace

void rule(Step& step, const calls::Cumsum& call) {
  const auto summed_back = [x = ArrayMeta(call.x), axis = call.axis, reverse = call.reverse,
                            initial = call.include_initial](const Array& g) {
    const Array own = initial ? without_initial(g, axis, reverse) : g;
    return reshape(cumsum(own, axis, x.dtype, !reverse, {}, false, {}), x.shape, Order::row_major,
                   false);
  };
  if (!call.skip) return step.wrt(call.x, summed_back);
  step.wrt(call.x, [summed_back, skip = call.skip, x = step.keep(call.x)](const Array& g) {
    Array gradient = summed_back(g);
    overwrite_missing(gradient, *x, skip, 0);
    return gradient;
  });
}

void rule(Step& step, const calls::Diff& call) {
  const int64_t axis = checked_axis(call.axis, call.x.shape());
  int64_t joined = 0;
  const auto connect = [&](const auto& part, int64_t extent) {
    step.wrt(part, [axis, n = call.n, start = joined, extent](const Array& g) {
      return differenced_back(g, axis, n, start, start + extent);
    });
    joined += extent;
  };
  const auto extent_of = [&](const Operand& end) {
    const auto* array = std::get_if<Array>(&end);
    return array && array->rank() > 0 ? array->shape()[axis] : 1;
  };
  if (call.result.size() == 0) return;
  if (call.prepend) connect(*call.prepend, extent_of(*call.prepend));
  connect(call.x, call.x.shape()[axis]);
  if (call.append) connect(*call.append, extent_of(*call.append));
}

}  // namespace lx::grad
