// The decompositions with a triangular factor: cholesky and qr.
#include "backend/devices.h"
#include "ops/linalg/factors.h"
#include "ops/linalg/for_each_matrix.h"
#include "ops/linalg/stacks.h"
#include "ops/operators.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

/// r has as many columns as a, and any number of rows.
void copy_upper_triangle(Matrix a, Matrix r) {
  if (r.rows == 0) return;
  for (int64_t column = 0; column < r.columns; ++column) {
    const int64_t kept = std::min(column + 1, r.rows);
    std::fill_n(std::copy_n(&a(0, column), kept, &r(0, column)), r.rows - kept, 0.0);
    checkpoint(lapack::as_progress(r.rows));
  }
}

/// The operands are x, with room for Q, and R.
lapack::WorkSize qr_work(const lapack::Routines& lapack, std::span<const Matrix> operands) {
  return lapack.qr_work(operands[0].rows, operands[1].columns, operands[1].rows);
}

void find_r(const MatrixProblem& problem) {
  const Matrix r = problem[1];
  problem.lapack.qr(problem[0].first_columns(r.columns), problem.work);
  copy_upper_triangle(problem[0], r);
}

}  // namespace

Array cholesky(const Array& x, bool upper) {
  MatrixStack::of_squares(x);
  Array result = allocate(x.shape(), float_dtype(x.dtype()), x.device());
  const MatrixPart triangle = upper ? MatrixPart::upper : MatrixPart::lower;
  for_each_matrix({{Staged::replacing(x, result)}, 1.0 / 6, nullptr, triangle},
                  [&](const MatrixProblem& problem) -> Complaint {
                    const Matrix a = problem[0];
                    if (!problem.lapack.cholesky(a, upper)) return "is not positive definite";
                    for (int64_t i = 0; i < a.columns; ++i) {
                      const Span other = upper ? Span{i + 1, a.rows - i - 1} : Span{0, i};
                      fill_matrix(a.block(other, {i, 1}), 0);
                    }
                    return nullptr;
                  });
  return result;
}

std::array<Array, 2> qr(const Array& x, QrMode mode) {
  const auto [stack, rows, columns] = MatrixStack::of(x);
  const int64_t reflectors = std::min(rows, columns);
  const int64_t inner = mode == QrMode::complete ? rows : reflectors;
  const Array q = allocate(stack + Dims{rows, inner}, float_dtype(x.dtype()), x.device());
  const Array r = allocate(stack + Dims{inner, columns}, q.dtype(), x.device());
  for_each_matrix({{Staged::replacing(x, q), Staged::writing(r)}, 2, qr_work},
                  [&](const MatrixProblem& problem) -> Complaint {
                    find_r(problem);
                    problem.lapack.form_q(problem[0].first_columns(inner), reflectors,
                                          problem.work);
                    return nullptr;
                  });
  return {q, r};
}

Array triangular_factor(const Array& x) {
  const auto [stack, rows, columns] = MatrixStack::of(x);
  Array r =
      allocate(stack + Dims{std::min(rows, columns), columns}, float_dtype(x.dtype()), x.device());
  for_each_matrix({{Staged::reading(x), Staged::writing(r)}, 1, qr_work},
                  [](const MatrixProblem& problem) -> Complaint {
                    find_r(problem);
                    return nullptr;
                  });
  return r;
}

}  // namespace lx::ops
