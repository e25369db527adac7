// The gradients of prod and cumprod. Each is a product, or a sum of them, divided by the element.
// Where that dividend leaves the range of its dtype, a slower way takes it at several scales.
#include <cmath>
#include <limits>

#include "backend/devices.h"
#include "grad/reduced.h"
#include "grad/rules.h"
#include "grad/scans.h"
#include "ops/support/axes.h"
#include "ops/support/inspection.h"
#include "runtime/progress.h"

namespace lx::grad {

using namespace ops;

namespace {

using In = const Array&;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Leaves out elements that equal `skip`. With a negative `order`, it gives the least magnitude.
double extreme_magnitude(In x, double order, const std::optional<Scalar>& skip = {}) {
  const Preparation preparation;
  return lowest_of(vector_norm(unrepeated(x), {}, false, Scalar(order), skip, {})).real();
}

/// The least magnitude that a float dtype holds with all its digits.
double least_normal(DType dtype) {
  if (dtype == DType::float16) return 0x1p-14;
  return dtype == DType::float64 ? 0x1p-1022 : 0x1p-126;
}

/// With y the running products of x, the sum of g[i] y[i] from each position on, times scale^2.
Array scaled_tails(In g, In x, int64_t axis, double scale) {
  ArrayMeta start(x);
  start.shape[axis] = 2;
  const Array products = concat({constant(scale, start), x}, axis, {});
  cumprod(products, axis, {}, false, {}, false, products);
  const Array tails = sliced(products, axis, 2, products.shape()[axis]);
  for_each_slab(tails, [&](const Slab& slab) {
    where(slab.of(g), slab.of(tails) * slab.of(g), Term(0.0), slab.of(tails));
  });
  return cumsum(tails, axis, {}, true, {}, false, tails);
}

/// Those tails over x, each taken at a scale at which it keeps its digits.
Array scaled_quotients(In g, In x, int64_t axis) {
  Array quotients = allocate(x.shape(), DType::float64, x.device());
  // Each scale overwrites what the one before gave, for the tails that are not too large for it.
  const auto take_at = [&](double scale, std::optional<double> limit) {
    const Array tails = scaled_tails(g, x, axis, scale);
    for_each_slab(tails, [&](const Slab& slab) {
      const Array tail = slab.of(tails);
      const Array factor = slab.of(x);
      const Array divisor = where(isinf(factor, {}), sign(factor, {}), factor * scale, {});
      const Array quotient = only_where(factor, only_where(tail, tail / divisor / scale));
      const Array target = slab.of(quotients);
      if (!limit) return assign(target, {}, quotient);
      where(less(abs(tail, {}), Term(*limit), {}), quotient, target, target);
    });
  };
  take_at(0x1p-575, std::nullopt);
  take_at(1, infinity);
  take_at(0x1p575, 0x1p500);
  return quotients;
}

/// The gradient of cumprod, in float64, for products of any size. It writes to `factors`.
Array multiplied_back_scaled(In g, In factors, int64_t axis) {
  Array gradient = scaled_quotients(g, factors, axis);
  // The first factor of a line that cannot be divided by is replaced by 1 instead.
  const Array regular = logical_and(factors, isfinite(factors, {}), {});
  if (is_all_nonzero(regular)) return gradient;
  const Array first = argmin(regular, Dims{axis}, true, {}, {});
  scatter_along_axis(factors, first, Term(1.0), axis);
  const Array its_gradient = take_along_axis(scaled_quotients(g, factors, axis), first, axis, {});
  scatter_along_axis(gradient, first, its_gradient, axis);
  return gradient;
}

/// A float64 copy of x, with 1 for what is missing.
Array factors_of(In x, const std::optional<Scalar>& skip) {
  Array factors = astype(x, DType::float64, {});
  overwrite_missing(factors, x, skip, 1);
  return factors;
}

/// With y the running products, element k gets the sum of g[i] y[i] from k on, over x[k]. For the
/// first zero of a line, that sum is taken with a 1 in its place, and later zeros get nothing. All
/// steps work in the memory of `gradient`. False if its dtype proves too small for them.
bool multiply_back(In g, In x, int64_t axis, const std::optional<Scalar>& skip, In gradient) {
  const auto load_factors = [&] {
    assign(gradient, {}, x);
    overwrite_missing(gradient, x, skip, 1);
  };
  load_factors();
  const double least = extreme_magnitude(gradient, -infinity);
  const bool has_zeros = !(least > 0);
  const double divisor = has_zeros ? extreme_magnitude(gradient, -infinity, Scalar(0.0)) : least;
  // What a product loses to underflow shows only if g and x then magnify it.
  const double harmless = gradient.dtype() == DType::float16 ? 1 : 0x1p20;
  const bool magnifies =
      std::max(extreme_magnitude(g, infinity), 1.0) > harmless * std::min(divisor, 1.0);
  bool underflowed = false;
  const auto sum_tails = [&] {
    cumprod(gradient, axis, {}, false, {}, false, gradient);
    if (magnifies && extreme_magnitude(gradient, -infinity) < least_normal(gradient.dtype()))
      underflowed = true;
    cumsum(multiply(gradient, g, gradient), axis, {}, true, {}, false, gradient);
  };

  std::optional<Array> smallest;
  std::optional<Array> its_gradient;
  if (has_zeros) {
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
  return !underflowed && extreme_magnitude(gradient, infinity) < infinity;
}

/// Of the elements that are present and not zero.
Array nonzero_product(const Reduced& input) {
  const Array factors = input.skip ? input.each([](In x) { return x; }) : input.x;
  return prod(factors, input.axis, DType::float64, true, Scalar(0.0), {});
}

/// Whether some line's product has left the range of float64, though its quotients may lie in it.
bool needs_scaling(const Reduced& input, In products, In g) {
  const auto is_normal = [](In value) {
    const Term least(least_normal(DType::float64));
    return logical_and(isfinite(value, {}), greater_equal(abs(value, {}), least, {}), {});
  };
  const Array sound =
      logical_and(is_normal(products), is_normal(products * where(g, g, Term(1.0), {})), {});
  if (is_all_nonzero(sound)) return false;
  constexpr double out_of_reach = 3 * 1100;  // of any element, g and result together
  const Array powers = input.total([](In x) { return only_where(x, log2(abs(x, {}), {})); });
  const Array in_reach =
      logical_or(less(abs(powers, {}), Term(out_of_reach), {}), isinf(powers, {}), {});
  return !is_all_nonzero(greater_equal(sound, in_reach, {}));
}

/// A product is the last of the running ones.
Array of_scaled_product(const Reduced& input, In g) {
  const Dims reduced = reduced_axes(input.axis, input.x.shape());
  const Dims order = other_axes(reduced, input.x.rank()) + reduced;
  Array gradient = allocate(input.x.shape(), input.x.dtype(), input.x.device());
  for_each_slab_of_lines(input.x, reduced, [&](const Slab& slab) {
    const Lines lines = Lines::along(slab.of(input.x), reduced);
    const Array rows = reshape(lines.array, {lines.count(), lines.length()}, Order::row_major, {});
    const Array weights = zeros(rows.shape(), g.dtype(), Order::row_major, g.device(), {});
    assign(picked(weights, 1, lines.length() - 1), {}, ravel(slab.of(g), Order::row_major));
    const Array back = multiplied_back_scaled(weights, factors_of(rows, input.skip), 1);
    assign(permuted(slab.of(gradient), order), {},
           reshape(back, lines.array.shape(), Order::row_major, {}));
  });
  overwrite_missing(gradient, input.x, input.skip, 0);
  return gradient;
}

}  // namespace

/// Each element gets the product of the others, which is 0 unless it is their line's only zero or
/// the line has none.
void rule(Step& step, const calls::Prod& call) {
  wrt_reduced(step, call, [](const Reduced& input, In g) {
    const auto is_zero = [](In x) { return equal(x, Term(0.0), {}); };
    const Array products = nonzero_product(input);
    if (input.x.size() > 0 && needs_scaling(input, products, g)) return of_scaled_product(input, g);
    return input.each(
        [&](In x, In zeros, In product) {
          const Array zero = is_zero(x);
          return only_where(equal(zeros, zero, {}), product / where(zero, Term(1.0), x, {}));
        },
        input.total(is_zero), only_where(g, products * g));
  });
}

void rule(Step& step, const calls::Cumprod& call) {
  step.wrt(call.x, [kept = step.keep(call.x), axis = call.axis, reverse = call.reverse,
                    skip = call.skip, initial = call.include_initial](In whole) {
    const Array own = initial ? without_initial(whole, axis, reverse) : whole;
    const Array result = allocate(own.shape(), promote(kept->dtype(), own.dtype()), own.device());
    const int64_t along = Axis(own, axis).first();
    const auto forward = [&](In array) { return reverse ? flipped(array, {along}) : array; };
    const Array g = forward(own);
    const Array x = forward(reshape(*kept, own.shape(), Order::row_major, {}));
    const Array gradient = forward(result);
    if (!multiply_back(g, x, along, skip, gradient)) {
      for_each_slab_of_lines(x, {along}, [&](const Slab& slab) {
        assign(slab.of(gradient), {},
               multiplied_back_scaled(slab.of(g), factors_of(slab.of(x), skip), along));
      });
      overwrite_missing(gradient, x, skip, 0);
    }
    return reshape(result, kept->shape(), Order::row_major, false);
  });
}

}  // namespace lx::grad
