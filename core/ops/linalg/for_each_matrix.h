// Runs LAPACK on each matrix of a stack. A slab of them at a time is copied to the host as
// column-major float64, worked on there, and copied into the results.
//
//   for_each_matrix({.operands = {Staged::replacing(x, factor)}, .cost = 1.0 / 6},
//                   [](const MatrixProblem& problem) {
//                     return problem.lapack.cholesky(problem[0], false) ? nullptr : "is
//                     indefinite";
//                   });
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "array/array.h"
#include "ops/linalg/lapack_team.h"

namespace lx::ops {

using lapack::Matrix;

/// A matrix for LAPACK, large enough for its source and its target, which lie in its first corner.
/// All operands of a job have the same stack.
struct Staged {
  std::optional<Array> source;
  std::optional<Array> target;

  static Staged reading(const Array& x) { return {x, std::nullopt}; }
  static Staged writing(const Array& result) { return {std::nullopt, result}; }
  static Staged replacing(const Array& x, const Array& result) { return {x, result}; }
};

enum class MatrixPart : uint8_t { whole, lower, upper, nothing };

struct MatrixJob {
  /// The first has a source, and is the one that errors call by `name`.
  std::vector<Staged> operands;
  /// The multiplications that it takes, over rows x columns x the lesser of the two.
  double cost;
  /// It is asked once the matrices are known to fit in memory.
  lapack::WorkSize (*work)(const lapack::Routines&, std::span<const Matrix> operands) = nullptr;
  /// If this part of the first operand has a NaN or an infinity, every result is NaN.
  MatrixPart must_be_finite = MatrixPart::whole;
  const char* name = "x";
};

struct MatrixProblem {
  static constexpr int64_t most_operands = 4;

  const lapack::Routines& lapack;
  std::array<Matrix, most_operands> operands;
  lapack::Work work;

  Matrix operator[](int64_t operand) const { return operands[operand]; }
};

/// Null, or else what is wrong with the matrix, such as "is singular".
using Complaint = const char*;

/// The complaint about the first matrix that has one becomes an error.
void for_each_matrix(const MatrixJob& job, FunctionRef<Complaint(const MatrixProblem&)> kernel);

bool is_finite(Matrix a, MatrixPart part);
void fill_matrix(Matrix a, double value);
void make_identity(Matrix a);

}  // namespace lx::ops
