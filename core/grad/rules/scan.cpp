#include "exec/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/axes.h"
#include "ops/inspection.h"
#include "ops/slabs.h"

namespace lx::grad {

using namespace ops;

namespace {

/// The part of a scan's result that depends on its input.
Array without_initial(const Array& totals, std::optional<int64_t> axis, bool reverse) {
  const Axis along(totals, axis);
  return sliced(totals, along.first(), reverse ? 0 : 1, along.length() - (reverse ? 1 : 0));
}

/// Writes `value` into `target` wherever x is missing.
void overwrite_missing(const Array& target, const Array& x, const std::optional<Scalar>& skip,
                       double value) {
  if (!skip) return;
  const Presence present(x.dtype(), *skip);
  for_each_slab(target, [&](const Slab& slab) {
    where(present(slab.of(x)), slab.of(target), Term(value), slab.of(target));
  });
}

/// With y the running products, element k gets the sum of g[i] y[i] from k on, over x[k]. For the
/// first zero of a line, that sum is taken with a 1 in its place, and later zeros get nothing. All
/// steps work in the memory of `gradient`.
void multiply_back(const Array& g, const Array& x, int64_t axis, const std::optional<Scalar>& skip,
                   const Array& gradient) {
  const auto load_factors = [&] {
    assign(gradient, {}, x);
    overwrite_missing(gradient, x, skip, 1);
  };
  const auto sum_tails = [&] {
    multiply(cumprod(gradient, axis, {}, false, {}, false, gradient), g, gradient);
    cumsum(gradient, axis, {}, true, {}, false, gradient);
  };

  load_factors();
  std::optional<Array> smallest;
  std::optional<Array> its_gradient;
  if (!is_all_nonzero(gradient)) {
    smallest = argmin(abs(gradient, gradient), Dims{axis}, true, {}, {});
    load_factors();
    scatter_along_axis(gradient, *smallest, Term(1.0), axis);
    sum_tails();
    its_gradient = take_along_axis(gradient, *smallest, axis, {});
    load_factors();
  }
  sum_tails();
  for_each_slab(gradient, [&](const Slab& slab) {
    const Array factors = slab.of(x);
    where(factors, slab.of(gradient) / factors, Term(0.0), slab.of(gradient));
  });
  if (smallest && its_gradient) scatter_along_axis(gradient, *smallest, *its_gradient, axis);
  overwrite_missing(gradient, x, skip, 0);
}

/// The gradient of positions [start, stop) of what diff joined: the differences of g with n zeros
/// at each end, negated n times.
Array differenced_back(const Array& g, int64_t axis, int64_t n, int64_t start, int64_t stop) {
  const auto zeros = [&](int64_t extent) {
    Outline outline(g);
    outline.shape[axis] = extent;
    return constant(0, outline);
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
  const auto summed_back = [x = Outline(call.x), axis = call.axis, reverse = call.reverse,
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

void rule(Step& step, const calls::Cumprod& call) {
  step.wrt(call.x, [x = step.keep(call.x), axis = call.axis, reverse = call.reverse,
                    skip = call.skip, initial = call.include_initial](const Array& whole) {
    const Array g = initial ? without_initial(whole, axis, reverse) : whole;
    const Array gradient = allocate(g.shape(), promote(x->dtype(), g.dtype()), g.device());
    const int64_t along = Axis(g, axis).first();
    const auto forward = [&](const Array& array) {
      return reverse ? flipped(array, {along}) : array;
    };
    multiply_back(forward(g), forward(reshape(*x, g.shape(), Order::row_major, {})), along, skip,
                  forward(gradient));
    return reshape(gradient, x->shape(), Order::row_major, false);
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
