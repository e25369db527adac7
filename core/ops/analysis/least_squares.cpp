#include "ops/analysis/least_squares.h"

#include <cfloat>

#include "backend/devices.h"
#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

const Array& checked_design(const Array& a, const Array& b, const std::optional<Scalar>& rtol) {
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

}  // namespace

LeastSquares::LeastSquares(const Array& a, const Array& b, const std::optional<Scalar>& rtol,
                           const std::optional<Scalar>& skip)
    : a_(checked_design(a, b, rtol)),
      b_(as_columns(b, "b")),
      a_presence_(presence_in(a, skip)),
      b_presence_(presence_in(b, skip)),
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
  const int64_t rank =
      nonzeros_in(greater(s, picked(s, 0, 0) * (rtol ? rtol->real() : size * DBL_EPSILON), {}));
  const Array kept = sliced(vt, 0, 0, rank);
  PseudoInverse inverse{rank,
                        transposed(sliced(u, 1, 0, rank) / sliced(s, 0, 0, rank)),
                        transposed(kept / scales),
                        {}};
  if (rank < r.shape()[1]) inverse.row_space = qr(transposed(kept * scales), QrMode::reduced)[0];
  return inverse;
}

Array LeastSquares::solve(const Array& z) const {
  Array x = matmul(inverse_.right, matmul(inverse_.left, z, {}, {}), {}, {});
  if (!inverse_.row_space) return x;
  return matmul(*inverse_.row_space, matmul(transposed(*inverse_.row_space), x, {}, {}), {}, {});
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
