// What follows from an LU factorization with partial pivoting: solve, inv, det and slogdet.
#include <cmath>
#include <limits>
#include <numeric>

#include "backend/devices.h"
#include "math/reduction.h"
#include "ops/linalg/factors.h"
#include "ops/linalg/for_each_matrix.h"
#include "ops/linalg/stacks.h"
#include "ops/operators.h"
#include "ops/support/slabs.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

enum class IfSingular : uint8_t { refuse, give_nan };

lapack::WorkSize lu_work(const lapack::Routines& /*lapack*/, std::span<const Matrix> operands) {
  return {0, operands[0].rows};
}

/// Whether a pivot is no larger than the rounding error of the sum that made it. Unlike a bound on
/// the condition number, this does not mind how rows and columns are scaled. A subnormal pivot has
/// lost digits too, and its reciprocal may overflow.
bool has_lost_pivot(Matrix factors) {
  constexpr double roundoff = std::numeric_limits<double>::epsilon() / 2;
  // For the errors that the terms of the sum bring with them.
  constexpr int64_t inherited = 32;
  for (int64_t k = 0; k < factors.rows; ++k) {
    double error = 0;
    for (int64_t j = 0; j < k; ++j) error += roundoff * std::abs(factors(k, j) * factors(j, k));
    const double pivot = std::abs(factors(k, k));
    if (pivot <= static_cast<double>(k + inherited) * error) return true;
    if (pivot < std::numeric_limits<double>::min()) return true;
    checkpoint(lapack::as_progress(k));
  }
  return false;
}

/// Factors the first operand. A singular one that is not refused becomes NaN.
Complaint factor(const MatrixProblem& problem, IfSingular if_singular) {
  problem.lapack.lu(problem[0], problem.work.integers);
  if (!has_lost_pivot(problem[0])) return nullptr;
  if (if_singular == IfSingular::refuse) return "is singular";
  fill_matrix(problem[0], std::numeric_limits<double>::quiet_NaN());
  return nullptr;
}

Array inverse(const Array& x, IfSingular if_singular) {
  MatrixStack::of_squares(x);
  Array result = allocate(x.shape(), float_dtype(x.dtype()), x.device());
  for_each_matrix({{Staged::reading(x), Staged::writing(result)}, 4.0 / 3, lu_work},
                  [&](const MatrixProblem& problem) -> Complaint {
                    if (const Complaint complaint = factor(problem, if_singular)) return complaint;
                    make_identity(problem[1]);
                    problem.lapack.substitute(problem[1], problem[0], problem.work.integers);
                    return nullptr;
                  });
  return result;
}

/// a, b and the result have the same stack.
void solve_each(const Array& a, const Array& b, const Array& result, IfSingular if_singular) {
  const auto [stack, order, columns] = MatrixStack::of(b);
  const double cost = (static_cast<double>(order) / 3 + static_cast<double>(columns)) /
                      static_cast<double>(std::max(order, columns));
  for_each_matrix(
      {{Staged::reading(a), Staged::replacing(b, result)}, cost, lu_work, MatrixPart::whole, "a"},
      [&](const MatrixProblem& problem) -> Complaint {
        if (const Complaint complaint = factor(problem, if_singular)) return complaint;
        problem.lapack.substitute(problem[1], problem[0], problem.work.integers);
        return nullptr;
      });
}

/// Each matrix of a is factored once, and then serves many of b, or one that is too wide to copy.
void solve_by_kept_factors(const Array& a, const Array& b, const Array& result, int64_t strip,
                           IfSingular if_singular) {
  const auto [stack, order, columns] = MatrixStack::of(b);
  const Array factors = allocate(a.shape(), DType::float64, Device{});
  const Array pivots = as_columns(allocate(a.shape().first(a.rank() - 1), DType::float64, {}));
  {
    const Preparation factoring;
    for_each_matrix({{Staged::replacing(a, factors), Staged::writing(pivots)},
                     1.0 / 3,
                     lu_work,
                     MatrixPart::whole,
                     "a"},
                    [&](const MatrixProblem& problem) {
                      const Complaint complaint = factor(problem, if_singular);
                      std::copy_n(problem.work.integers, problem[1].rows, problem[1].data);
                      return complaint;
                    });
  }
  const Staged all_factors = Staged::reading(broadcast(factors, stack + Dims{order, order}, "a"));
  const Staged all_pivots = Staged::reading(broadcast(pivots, stack + Dims{order, 1}, "a"));
  const auto substitute = [](const MatrixProblem& problem) -> Complaint {
    std::transform(problem[1].data, problem[1].data + problem[1].rows, problem.work.integers,
                   [](double row) { return static_cast<int64_t>(row); });
    problem.lapack.substitute(problem[2], problem[0], problem.work.integers);
    return nullptr;
  };
  for_each_flat_slab({columns}, strip, [&](const Slab& slab) {
    const Slab part = slab.extended(b.shape().first(b.rank() - 1));
    for_each_matrix(
        {{all_factors, all_pivots, Staged::replacing(part.of(b), part.of(result))}, 1, lu_work},
        substitute);
  });
}

/// Along an axis of the stack that a lacks, b's matrices can serve as columns. This exchanges the
/// longest such axis with that of the columns, if it is longer.
Array with_most_columns(const Array& x, const Dims& stack_of_a) {
  Dims axes = Dims::counting(0, x.rank());
  int64_t longest = x.rank() - 1;
  for (int64_t axis = 0; axis < x.rank() - 2; ++axis) {
    const int64_t in_a = axis - (x.rank() - 2 - stack_of_a.size());
    if ((in_a < 0 || stack_of_a[in_a] == 1) && x.shape()[axis] > x.shape()[longest]) longest = axis;
  }
  std::swap(axes[longest], axes[x.rank() - 1]);
  return permuted(x, axes);
}

Array solution(const Array& a, const Array& b, IfSingular if_singular) {
  const MatrixStack left = MatrixStack::of_squares(a, "a");
  if (b.rank() == 0) fail(Status::invalid_argument, "b has shape (), but needs an axis");
  const Array sides = b.rank() == 1 ? as_columns(b) : b;
  const MatrixStack right = MatrixStack::of(sides, "b");
  if (right.rows != left.rows) {
    fail(Status::invalid_argument, "a has shape ", a.shape(), ", so b needs ", left.rows,
         " rows, but has shape ", b.shape());
  }
  const Dims stack = broadcast_shapes(left.stack, right.stack);
  const DType dtype =
      is_float(a.dtype()) || is_float(b.dtype()) ? promote(a.dtype(), b.dtype()) : DType::float64;
  const Array result = allocate(stack + Dims{right.rows, right.columns}, dtype, a.device());
  if (result.size() > 0) {
    const Array all_sides = broadcast(sides, result.shape(), "b");
    const int64_t strip = std::max(matrices_per_slab(left.rows, Device{}), left.rows);
    if (stack.product() > left.stack.product() || right.columns > strip) {
      solve_by_kept_factors(a, with_most_columns(all_sides, left.stack),
                            with_most_columns(result, left.stack), strip, if_singular);
    } else {
      solve_each(broadcast(a, stack + Dims{left.rows, left.rows}, "a"), all_sides, result,
                 if_singular);
    }
  }
  return b.rank() == 1 ? picked(result, result.rank() - 1, 0) : result;
}

/// fraction x 2^exponent, so that no partial product overflows or vanishes.
struct Determinant {
  double fraction = 1;
  int64_t exponent = 0;

  static Determinant of(const MatrixProblem& problem) {
    const Matrix a = problem[0];
    problem.lapack.lu(a, problem.work.integers);
    Determinant product;
    for (int64_t i = 0; i < a.rows; ++i) {
      if (a(i, i) == 0) return {0, 0};
      int of_pivot = 0;
      int of_product = 0;
      const double pivot = problem.work.integers[i] == i + 1 ? a(i, i) : -a(i, i);
      product.fraction = std::frexp(product.fraction * std::frexp(pivot, &of_pivot), &of_product);
      product.exponent += of_pivot + of_product;
    }
    return product;
  }

  double value() const { return std::scalbln(fraction, exponent); }
  double sign() const { return std::abs(fraction) > 0 ? std::copysign(1.0, fraction) : fraction; }
  double log_magnitude() const {
    return std::log(2 * std::abs(fraction)) + static_cast<double>(exponent - 1) * std::log(2.0);
  }
};

Array number_for_each_square(const Array& x) {
  return allocate(MatrixStack::of_squares(x).stack, statistic_dtype(x.dtype()), x.device());
}

}  // namespace

Array inv(const Array& x) { return inverse(x, IfSingular::refuse); }
Array inverse_or_nan(const Array& x) { return inverse(x, IfSingular::give_nan); }

Array solve(const Array& a, const Array& b) { return solution(a, b, IfSingular::refuse); }
Array solution_or_nan(const Array& a, const Array& b) {
  return solution(a, b, IfSingular::give_nan);
}

Array pivot_order(const Array& x) {
  const Array order = allocate({x.shape()[0]}, DType::int64, x.device());
  for_each_matrix({{Staged::reading(x), Staged::writing(as_columns(order))}, 0.5, lu_work},
                  [](const MatrixProblem& problem) -> Complaint {
                    problem.lapack.lu(problem[0], problem.work.integers);
                    double* const rows = problem[1].data;
                    std::iota(rows, rows + problem[0].rows, 0.0);
                    for (int64_t i = 0; i < problem[0].diagonal_length(); ++i)
                      std::swap(rows[i], rows[problem.work.integers[i] - 1]);
                    return nullptr;
                  });
  return order;
}

Array det(const Array& x) {
  Array result = number_for_each_square(x);
  for_each_matrix({{Staged::reading(x), Staged::writing(as_matrices(result))}, 1.0 / 3, lu_work},
                  [](const MatrixProblem& problem) -> Complaint {
                    problem[1](0, 0) = Determinant::of(problem).value();
                    return nullptr;
                  });
  return result;
}

std::array<Array, 2> slogdet(const Array& x) {
  const Array sign = number_for_each_square(x);
  const Array logarithm = number_for_each_square(x);
  for_each_matrix({{Staged::reading(x), Staged::writing(as_matrices(sign)),
                    Staged::writing(as_matrices(logarithm))},
                   1.0 / 3,
                   lu_work},
                  [](const MatrixProblem& problem) -> Complaint {
                    const Determinant determinant = Determinant::of(problem);
                    problem[1](0, 0) = determinant.sign();
                    problem[2](0, 0) = determinant.log_magnitude();
                    return nullptr;
                  });
  return {sign, logarithm};
}

}  // namespace lx::ops
