#include "ops/analysis/least_squares.h"

#include "backend/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"

namespace lx::grad {

using namespace ops;

namespace {

/// With e = b - a x, the gradient of a is e * by_error + a * by_rows, and that of b is
/// a * weights + e * twice_residuals. The rank is taken to be constant.
struct RegressionSlopes {
  Array solution;
  Array weights;
  Array twice_residuals;
  Array by_error;
  Array by_rows;
};

RegressionSlopes regression_slopes(const LeastSquares& problem, std::span<const Array> g) {
  const auto times = [](const Array& a, const Array& b) {
    return matmul(a, b, DType::float64, {});
  };
  const Array& r = problem.factors().r();
  const Array x = problem.solve(problem.factors().rotated());
  const Array inverse =
      problem.solve(eye(r.shape()[0], {}, 0, DType::float64, Order::row_major, r.device(), {}));
  const auto by_gram_inverse = [&](const Array& y) {
    return times(inverse, times(transposed(inverse), y));
  };
  const Array of_x = reshape(g[0], x.shape(), Order::row_major, {});
  const Array weights = by_gram_inverse(of_x);
  const Array twice_residuals = (problem.interpolates() ? 0 : 2) * converted(g[1], DType::float64);

  Array by_rows = -times(weights, transposed(x));
  if (problem.rank() < r.shape()[1])
    by_rows = by_rows + times(by_gram_inverse(x), transposed(of_x - problem.solve(times(r, of_x))));
  const auto [u, s, vt] = svd(r, false);
  const auto kept = [&](const Array& y) { return sliced(y, 0, 0, problem.rank()); };
  by_rows = by_rows + times(transposed(kept(vt)) * (kept(g[3]) / kept(s)), kept(vt));
  return {x, weights, twice_residuals, transposed(weights - x * twice_residuals), by_rows};
}

}  // namespace

void rule(Step& step, const calls::Lstsq& call) {
  const auto pullback = [a = step.keep(call.a), b = step.keep(call.b), rtol = call.rtol,
                         skip = call.skip](bool is_of_b, std::span<const Array> g) {
    const Array& input = is_of_b ? *b : *a;
    Array gradient = allocate(input.shape(), input.dtype(), input.device());
    if (gradient.size() == 0) return gradient;
    const LeastSquares problem(*a, *b, rtol, skip);
    const RegressionSlopes slopes = regression_slopes(problem, g);
    problem.for_each_step([&](Span rows, const Array& design, const Array& responses) {
      const Array errors = responses - matmul(design, slopes.solution, {}, {});
      assign(rows_of(as_columns(gradient, "b"), rows), {},
             is_of_b ? matmul(design, slopes.weights, {}, {}) + errors * slopes.twice_residuals
                     : matmul(errors, slopes.by_error, {}, {}) +
                           matmul(design, slopes.by_rows, {}, {}));
    });
    return gradient;
  };
  step.wrt(call.a, [pullback](std::span<const Array> g) { return pullback(false, g); });
  step.wrt(call.b, [pullback](std::span<const Array> g) { return pullback(true, g); });
}

}  // namespace lx::grad
