#include "ops/analysis/least_squares.h"

#include <cfloat>
#include <cmath>

#include "backend/devices.h"
#include "ops/linalg/factors.h"
#include "ops/operators.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

Array checked_design(const Array& a, const Array& b, const std::optional<Scalar>& rtol) {
  check_is_matrix(a, "a");
  check_same_height(a, "a", as_columns(b, "b"), "b");
  if (rtol && !(rtol->real() >= 0))
    fail(Status::invalid_argument, "rtol is ", *rtol, ", but must be 0 or more");
  return a;
}

void check_finite_rows(const Array& a, int64_t first_row) {
  if (!is_float(a.dtype())) return;
  const Deferring deferring(true);
  const Array is_finite = isfinite(a, {});
  if (is_all_nonzero(is_finite)) return;
  const int64_t place = integer_at(argmin(is_finite, {}, false, {}, {}));
  fail(Status::invalid_argument, "a holds NaN or an infinity at (",
       first_row + place / a.shape()[1], ", ", place % a.shape()[1],
       "), counting from 0; skip leaves out the rows that miss a value");
}

/// Independent columns of `basis` first, with a liking for those that have large scales, but too
/// slight a one to take noise for a pivot.
Array columns_by_preference(const Array& basis, const Array& scales, double noise) {
  const double spread = std::log(highest_of(scales).real()) - std::log(lowest_of(scales).real());
  const double power = -std::log(noise) / (2 * spread - std::log(noise));
  return pivot_order(transposed(basis * pow(scales, Term(power), {})));
}

}  // namespace

LeastSquares::LeastSquares(const Array& a, const Array& b, const std::optional<Scalar>& rtol,
                           const std::optional<Scalar>& skip)
    : a_(checked_design(a, b, rtol)),
      b_(as_columns(b, "b")),
      a_presence_(presence_in(a, b, skip)),
      b_presence_(presence_in(b, a, skip)),
      factors_(factor()),
      inverse_(invert(rtol)) {}

void LeastSquares::for_each_step(FunctionRef<void(Span, const Array&, const Array&)> visit) const {
  const int64_t width = a_.shape()[1] + b_.shape()[1];
  if (width == 0) return;
  // A step makes several float64 copies of its rows.
  const Partition steps = row_steps(a_.shape()[0], saturating_product(2, width), a_.device(),
                                    TallQr::least_rows(a_.shape()[1]));
  RowBlocks a_blocks(a_, steps);
  RowBlocks b_blocks(b_, steps);
  make_pass(steps, width, [&](Span rows) {
    const Array a = a_blocks[rows];
    const Array b = b_blocks[rows];
    if (!a_presence_ && !b_presence_) return visit(rows, a, b);
    const auto whole_rows = [](const Array& x, const std::optional<Presence>& presence) {
      return presence ? Operand(all((*presence)(x), Dims{1}, true, {}, {})) : Scalar(true);
    };
    const Array is_whole = logical_and(whole_rows(a, a_presence_), whole_rows(b, b_presence_), {});
    visit(rows, only_where(is_whole, a), only_where(is_whole, b));
  });
}

TallQr LeastSquares::factor() const {
  TallQr factors(a_.shape()[1], b_.shape()[1], a_.device());
  for_each_step([&](Span rows, const Array& a, const Array& b) {
    check_finite_rows(a, rows.first);
    factors.add(a, b);
  });
  return factors;
}

/// By default the rank is judged with the columns at one length, so that their units do not decide.
LeastSquares::PseudoInverse LeastSquares::invert(const std::optional<Scalar>& rtol) const {
  const Array& r = factors_.r();
  if (r.size() == 0) return {0, sliced(transposed(r), 0, 0, 0), sliced(transposed(r), 1, 0, 0), {}};
  const Array lengths = vector_norm(r, Dims{0}, true, Scalar(2.0), {}, {});
  const Array scales = rtol ? ones_like(lengths, {}, {}, {})
                            : where(greater(lengths, Term(0.0), {}), lengths, Term(1.0), {});
  // Rounding errors grow with the height of a leaf, and hardly with their number.
  constexpr int64_t tall = 4096;
  const auto size = static_cast<double>(std::max(a_.shape()[1], std::min(a_.shape()[0], tall)));
  const auto [u, s, vt] = svd(r / scales, false);
  const double tolerance = rtol ? rtol->real() : size * DBL_EPSILON;
  const int64_t rank = nonzeros_in(greater(s, picked(s, 0, 0) * tolerance, {}));
  const Array kept = sliced(vt, 0, 0, rank);
  const Array left = transposed(sliced(u, 1, 0, rank) / sliced(s, 0, 0, rank));
  if (rtol || rank == 0 || rank == r.shape()[1]) return {rank, left, transposed(kept / scales), {}};

  // The scales would magnify the noise of `kept`. Its echelon form shows which columns really
  // depend on each other, and the QR keeps the zeros between the others.
  const double noise = std::min(tolerance * get(s, {0}).real() / get(s, {rank - 1}).real(), 0.5);
  const Array order = columns_by_preference(kept, scales, noise);
  const Array ordered = take(kept, order, 1, {});
  const Array ordered_scales = transposed(take(scales, order, 1, {}));
  const Array to_pivots = inv(sliced(ordered, 1, 0, rank));
  const Array echelon = transposed(matmul(to_pivots, ordered, {}, {}));
  const Array rows =
      only_where(greater(abs(echelon, {}), Term(noise), {}), echelon * ordered_scales);
  const Array right = zeros_like(rows, {}, {}, {});
  divide(to_pivots, rows_of(ordered_scales, {0, rank}), rows_of(right, {0, rank}));
  const Array places = argsort(order, 0, false, {});
  return {rank, left, take(right, places, 0, {}),
          take(qr(rows, QrMode::reduced)[0], places, 0, {})};
}

Array LeastSquares::solve(const Array& z) const {
  const auto times = [](const Array& a, const Array& b) { return matmul(a, b, {}, {}); };
  const auto fit = [&](const Array& y) { return times(inverse_.right, times(inverse_.left, y)); };
  if (!inverse_.row_space) return fit(z);
  const Array shortest = times(*inverse_.row_space, times(transposed(*inverse_.row_space), fit(z)));
  // A long column magnifies the rounding of that projection.
  return shortest + fit(z - times(factors_.r(), shortest));
}

std::array<Array, 4> lstsq(const Array& a, const Array& b, const std::optional<Scalar>& rtol,
                           const std::optional<Scalar>& skip) {
  const LeastSquares problem(a, b, rtol, skip);
  const TallQr& factors = problem.factors();
  const Array solution = problem.solve(factors.rotated());
  const Array missed = factors.rotated() - matmul(factors.r(), solution, {}, {});
  const Array residuals = (factors.unexplained() + vecdot(missed, missed, 0, {}, {})) *
                          (problem.interpolates() ? 0 : 1);

  const DType dtype = joint_statistic_dtype(a.dtype(), b.dtype());
  const auto finished = [&](const Array& x, const Dims& shape) {
    return astype(reshape(x, shape, Order::row_major, {}), dtype,
                  allocate(shape, dtype, a.device()));
  };
  const Dims responses = b.shape().from(1);
  return {finished(solution, a.shape().from(1) + responses), finished(residuals, responses),
          full({}, Scalar(problem.rank()), DType::int64, Order::row_major, a.device(), {}),
          astype(svdvals(factors.r()), dtype, {})};
}

}  // namespace lx::ops
