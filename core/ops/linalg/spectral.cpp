// Eigenvalues and singular values, by divide and conquer, and what follows from them.
#include <cmath>

#include "backend/devices.h"
#include "ops/linalg/factors.h"
#include "ops/linalg/for_each_matrix.h"
#include "ops/linalg/stacks.h"
#include "ops/operators.h"
#include "ops/support/operands.h"

namespace lx::ops {
namespace {

using lapack::Vectors;

constexpr Complaint not_converged = "has a decomposition that did not converge";

/// A row or a column of a matrix.
struct StridedVector {
  double* data;
  int64_t length;
  int64_t step;

  static StridedVector column(Matrix a, int64_t j) { return {&a(0, j), a.rows, 1}; }
  static StridedVector row(Matrix a, int64_t i) { return {&a(i, 0), a.columns, a.pitch}; }

  void scale(double factor) const {
    for (int64_t i = 0; i < length; ++i) data[i * step] = data[i * step] * factor + 0.0;  // no -0
  }

  /// That of the element of largest magnitude. Of those that only rounding tells apart, the first.
  double leading_sign() const {
    constexpr double as_large = 1 - 0x1p-26;
    double largest = 0;
    for (int64_t i = 0; i < length; ++i) largest = std::max(largest, std::abs(data[i * step]));
    int64_t first = 0;
    while (std::abs(data[first * step]) < as_large * largest) ++first;
    return std::copysign(1.0, data[first * step]);
  }
};

void fix_signs(Matrix u, Matrix vt) {
  for (int64_t i = 0; i < vt.rows; ++i) {
    const double sign = StridedVector::row(vt, i).leading_sign();
    StridedVector::row(vt, i).scale(sign);
    if (i < u.columns) StridedVector::column(u, i).scale(sign);
  }
  for (int64_t j = vt.rows; j < u.columns; ++j) {
    const StridedVector unpaired = StridedVector::column(u, j);
    unpaired.scale(unpaired.leading_sign());
  }
}

template <bool with_vectors>
lapack::WorkSize eigh_work(const lapack::Routines& lapack, std::span<const Matrix> operands) {
  return lapack.eigh_work(operands[0].rows, with_vectors);
}

template <Vectors vectors>
lapack::WorkSize svd_work(const lapack::Routines& lapack, std::span<const Matrix> operands) {
  return lapack.svd_work(operands[0].rows, operands[0].columns, vectors);
}

/// With room after it for the singular values, and for any vectors.
template <Vectors vectors>
lapack::WorkSize work_for_factors(const lapack::Routines& lapack,
                                  std::span<const Matrix> operands) {
  const Matrix a = operands[0];
  lapack::WorkSize size = svd_work<vectors>(lapack, operands);
  size.reals += a.diagonal_length() * (vectors == Vectors::none ? 1 : 1 + a.rows + a.columns);
  return size;
}

/// Takes a matrix from the end of the workspace.
Matrix split_off(lapack::Work& work, int64_t rows, int64_t columns) {
  work.size.reals -= rows * columns;
  return {work.reals + work.size.reals, rows, columns, std::max<int64_t>(rows, 1)};
}

bool find_singular_values(const MatrixProblem& problem, Matrix values, lapack::Work work) {
  const Matrix unused{nullptr, 0, 0, 1};
  return problem.lapack.svd(problem[0], Vectors::none, unused, values.data, unused, work);
}

Array allocate_diagonals(const Array& x, const MatrixStack& matrices, DType dtype) {
  return allocate(matrices.stack + Dims{matrices.diagonal_length()}, dtype, x.device());
}

/// One for each matrix.
Array tolerances(const Array& x, const std::optional<Operand>& rtol) {
  const auto [stack, rows, columns] = MatrixStack::of(x);
  const double epsilon = epsilon_of(float_dtype(x.dtype()));
  // The standard's product alone would reach 1, and give a large matrix the rank 0.
  const Scalar usual(
      std::min(static_cast<double>(std::max(rows, columns)) * epsilon, std::sqrt(epsilon)));
  const Array given = as_array(rtol.value_or(usual), DType::float64, "rtol");
  return as_matrices(broadcast(given, stack, "rtol"));
}

/// Of falling singular values, those above the tolerance. A zero never counts.
int64_t count_above(Matrix values, double tolerance) {
  const double cutoff = std::max(tolerance, 0.0) * values(0, 0);
  return std::count_if(values.data, values.data + values.rows,
                       [&](double value) { return value > cutoff; });
}

constexpr Complaint lacks_tolerance = "has an rtol that is NaN";

}  // namespace

std::array<Array, 2> eigh(const Array& x) {
  const Array values = allocate_diagonals(x, MatrixStack::of_squares(x), float_dtype(x.dtype()));
  const Array vectors = allocate(x.shape(), values.dtype(), x.device());
  for_each_matrix({{Staged::replacing(x, vectors), Staged::writing(as_columns(values))},
                   2.5,
                   eigh_work<true>,
                   MatrixPart::lower},
                  [](const MatrixProblem& problem) -> Complaint {
                    if (!problem.lapack.eigh(problem[0], true, problem[1].data, problem.work))
                      return not_converged;
                    for (int64_t j = 0; j < problem[0].columns; ++j) {
                      const StridedVector vector = StridedVector::column(problem[0], j);
                      vector.scale(vector.leading_sign());
                    }
                    return nullptr;
                  });
  return {values, vectors};
}

Array eigvalsh(const Array& x) {
  Array values = allocate_diagonals(x, MatrixStack::of_squares(x), float_dtype(x.dtype()));
  for_each_matrix({{Staged::reading(x), Staged::writing(as_columns(values))},
                   2.0 / 3,
                   eigh_work<false>,
                   MatrixPart::lower},
                  [](const MatrixProblem& problem) {
                    const bool converged =
                        problem.lapack.eigh(problem[0], false, problem[1].data, problem.work);
                    return converged ? nullptr : not_converged;
                  });
  return values;
}

std::array<Array, 3> svd(const Array& x, bool full_matrices) {
  const MatrixStack matrices = MatrixStack::of(x);
  const int64_t rows = matrices.rows;
  const int64_t columns = matrices.columns;
  const int64_t count = matrices.diagonal_length();
  const DType dtype = float_dtype(x.dtype());
  const Array u =
      allocate(matrices.stack + Dims{rows, full_matrices ? rows : count}, dtype, x.device());
  const Array s = allocate_diagonals(x, matrices, dtype);
  const Array vt =
      allocate(matrices.stack + Dims{full_matrices ? columns : count, columns}, dtype, x.device());
  const Vectors vectors = full_matrices ? Vectors::full : Vectors::reduced;
  for_each_matrix({{Staged::reading(x), Staged::writing(u), Staged::writing(as_columns(s)),
                    Staged::writing(vt)},
                   5,
                   full_matrices ? svd_work<Vectors::full> : svd_work<Vectors::reduced>},
                  [&](const MatrixProblem& problem) -> Complaint {
                    if (count == 0) {
                      make_identity(problem[1]);
                      make_identity(problem[3]);
                      return nullptr;
                    }
                    if (!problem.lapack.svd(problem[0], vectors, problem[1], problem[2].data,
                                            problem[3], problem.work))
                      return not_converged;
                    fix_signs(problem[1], problem[3]);
                    return nullptr;
                  });
  return {u, s, vt};
}

Array singular_values(const Array& x, DType dtype) {
  Array values = allocate_diagonals(x, MatrixStack::of(x), dtype);
  for_each_matrix(
      {{Staged::reading(x), Staged::writing(as_columns(values))}, 4.0 / 3, svd_work<Vectors::none>},
      [](const MatrixProblem& problem) {
        return find_singular_values(problem, problem[1], problem.work) ? nullptr : not_converged;
      });
  return values;
}

Array svdvals(const Array& x) { return singular_values(x, float_dtype(x.dtype())); }

Array pinv(const Array& x, const std::optional<Operand>& rtol) {
  const auto [stack, rows, columns] = MatrixStack::of(x);
  const Array tolerance = tolerances(x, rtol);
  Array result = allocate(stack + Dims{columns, rows}, float_dtype(x.dtype()), x.device());
  for_each_matrix({{Staged::reading(x), Staged::reading(tolerance), Staged::writing(result)},
                   6,
                   work_for_factors<Vectors::reduced>},
                  [](const MatrixProblem& problem) -> Complaint {
                    if (std::isnan(problem[1](0, 0))) return lacks_tolerance;
                    const Matrix a = problem[0];
                    lapack::Work work = problem.work;
                    const Matrix u = split_off(work, a.rows, a.diagonal_length());
                    const Matrix s = split_off(work, a.diagonal_length(), 1);
                    const Matrix vt = split_off(work, a.diagonal_length(), a.columns);
                    if (!problem.lapack.svd(a, Vectors::reduced, u, s.data, vt, work))
                      return not_converged;
                    const int64_t kept = count_above(s, problem[1](0, 0));
                    for (int64_t j = 0; j < kept; ++j)
                      StridedVector::column(u, j).scale(1 / s(j, 0));
                    problem.lapack.multiply_transposed(problem[2], u.first_columns(kept), vt);
                    return nullptr;
                  });
  return result;
}

Array matrix_rank(const Array& x, const std::optional<Operand>& rtol) {
  const Array tolerance = tolerances(x, rtol);
  Array result = allocate(MatrixStack::of(x).stack, DType::int64, x.device());
  for_each_matrix(
      {{Staged::reading(x), Staged::reading(tolerance), Staged::writing(as_matrices(result))},
       4.0 / 3,
       work_for_factors<Vectors::none>,
       MatrixPart::nothing},
      [](const MatrixProblem& problem) -> Complaint {
        if (std::isnan(problem[1](0, 0))) return lacks_tolerance;
        if (!is_finite(problem[0], MatrixPart::whole)) return "holds a NaN or an infinity";
        lapack::Work work = problem.work;
        const Matrix s = split_off(work, problem[0].diagonal_length(), 1);
        if (!find_singular_values(problem, s, work)) return not_converged;
        problem[2](0, 0) = s.rows == 0 ? 0 : static_cast<double>(count_above(s, problem[1](0, 0)));
        return nullptr;
      });
  return result;
}

}  // namespace lx::ops
