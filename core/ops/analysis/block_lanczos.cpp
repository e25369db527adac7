// Block Lanczos with full reorthogonalization and thick restarts, in float64.
//
// A product is exact only to the rounding of its largest eigenvalue, which would drown the small
// ones. So those that stand clear of it are locked, and the search for the rest starts anew in
// what is orthogonal to them.
#include "ops/analysis/block_lanczos.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "backend/devices.h"
#include "ops/operators.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "ops/support/row_blocks.h"
#include "ops/support/terms.h"

namespace lx::ops {
namespace {

constexpr int64_t most_lanczos_blocks = 8;

std::vector<double> numbers_in(const Array& x) {
  std::vector<double> numbers(x.size());
  read(x, Order::row_major, 0, x.size(), numbers.data());
  return numbers;
}

/// The best that a basis offers, from the largest eigenvalue down.
struct RitzPairs {
  Array values;
  /// A row for each vector, in terms of the basis.
  Array weights;
};

class BlockLanczos {
 public:
  explicit BlockLanczos(const EigenProblem& problem)
      : problem_(problem),
        block_(lanczos_block(problem.wanted)),
        basis_(allocate(
            {std::min(problem.order - block_, most_lanczos_blocks * block_), problem.order},
            DType::float64, problem.device)),
        projected_(zeros({basis_.shape()[0], basis_.shape()[0]}, DType::float64, Order::row_major,
                         problem.device, {})) {}

  Array run() {
    Array next = orthonormal(normal({block_, problem_.order}, Scalar(0.0), Scalar(1.0), {},
                                    problem_.seed, 0, Order::row_major, problem_.device, {}));
    for (int64_t iteration = 0; iteration < problem_.max_iterations; ++iteration) {
      const Array beyond = extend(next);
      const RitzPairs ritz = ritz_pairs();
      if (const int64_t done = converged(ritz, beyond)) {
        const Array best = vectors(ritz, std::min(done + block_, size_ - locked_));
        assign(rows_of(basis_, {locked_, done}), {}, rows_of(best, {0, done}));
        size_ = locked_ += done;
        if (locked_ == problem_.wanted) return rows_of(basis_, {0, locked_});
        const Array others = sliced(best, 0, done, best.shape()[0]);
        next =
            orthonormal(concat({others, rows_of(beyond, {0, block_ - others.shape()[0]})}, 0, {}));
        continue;
      }
      next = orthonormal(beyond);
      if (size_ + block_ > basis_.shape()[0]) restart(ritz);
    }
    fail(Status::invalid_argument,
         "it has not converged after max_iterations = ", problem_.max_iterations,
         ": the residual is ", Scalar(shortfall_),
         " times what the tolerance allows; raise either");
  }

 private:
  Array active() const { return sliced(basis_, 0, locked_, size_); }

  /// Takes the basis out of some rows, and gives how much of each vector they had.
  Array project_out(const Array& rows) const {
    const Array basis = rows_of(basis_, {0, size_});
    Array shares = matmul(rows, transposed(basis), {}, {});
    subtract(rows, matmul(shares, basis, {}, {}), rows);
    return shares;
  }

  /// Rows that the basis nearly holds leave only noise, which takes more rounds to purify.
  Array orthonormal(Array rows) const {
    constexpr int most_rounds = 5;
    for (int round = 0; round < most_rounds; ++round) {
      project_out(rows);
      const auto [q, r] = qr(transposed(rows), QrMode::reduced);
      rows = transposed(q);
      if (round > 0 && lowest_of(svdvals(r)).real() > 0.5) break;
    }
    return rows;
  }

  /// Adds a block to the basis, and gives the part of its products that lies outside.
  Array extend(const Array& block) {
    const Span latest{size_ - locked_, block_};
    assign(rows_of(basis_, {size_, block_}), {}, block);
    size_ += block_;
    Array products = problem_.multiply(block);
    const Array shares = project_out(products);
    assign(sliced(rows_of(projected_, latest), 1, 0, latest.end()), {},
           sliced(shares, 1, locked_, size_));
    return products;
  }

  RitzPairs ritz_pairs() const {
    const int64_t count = size_ - locked_;
    const auto [values, vectors] = eigh(sliced(rows_of(projected_, {0, count}), 1, 0, count));
    return {flipped(values, {0}), flipped(transposed(vectors), {0})};
  }

  Array vectors(const RitzPairs& ritz, int64_t count) const {
    return matmul(rows_of(ritz.weights, {0, count}), active(), {}, {});
  }

  /// How many vectors can be locked: all that stand clear of the rounding, or none yet.
  int64_t converged(const RitzPairs& ritz, const Array& beyond) {
    const int64_t wanted = problem_.wanted - locked_;
    const int64_t count = size_ - locked_;
    const Array latest = sliced(rows_of(ritz.weights, {0, wanted}), 1, count - block_, count);
    const std::vector<double> values = numbers_in(rows_of(ritz.values, {0, wanted}));
    const std::vector<double> residuals = numbers_in(
        vector_norm(matmul(latest, beyond, {}, {}), Dims{1}, false, Scalar(2.0), {}, {}));

    largest_ = std::max(largest_, values.front());
    const double noise = 16 * problem_.epsilon;
    const bool is_null = values.front() <= noise * noise * largest_;
    // A first block that is random hides all but a share of an eigenvalue.
    if (is_null && (locked_ == 0 || count > block_)) return wanted;
    const double least_clear = values.front() * std::min(noise / problem_.tolerance, 0.01);
    const double allowance = std::max(problem_.tolerance * std::sqrt(std::max(values.back(), 0.0)),
                                      problem_.epsilon * std::sqrt(largest_));
    int64_t clear = 0;
    for (shortfall_ = 0; clear < wanted && values[clear] > least_clear; ++clear)
      shortfall_ = std::max(shortfall_, residuals[clear] / std::sqrt(values[clear]) / allowance);
    return shortfall_ <= 1 ? clear : 0;
  }

  /// Keeps the better half of the basis.
  void restart(const RitzPairs& ritz) {
    const int64_t count = (basis_.shape()[0] - locked_) / 2;
    assign(rows_of(basis_, {locked_, count}), {}, vectors(ritz, count));
    size_ = locked_ + count;
    backend(projected_).clear(projected_);
    assign(rows_of(diagonal(projected_, 0, 0, 1), {0, count}), {},
           rows_of(ritz.values, {0, count}));
  }

  const EigenProblem& problem_;
  int64_t block_;
  /// Its first rows are locked, and those up to `size_` are active.
  Array basis_;
  int64_t locked_ = 0;
  int64_t size_ = 0;
  /// The lower triangle of the matrix in terms of the active rows.
  Array projected_;
  double largest_ = 0;
  double shortfall_ = 0;
};

}  // namespace

int64_t lanczos_block(int64_t wanted) {
  // A few more than are wanted speed up the last of those.
  return round_up(wanted + 4, 8);
}

Array leading_eigenvectors(const EigenProblem& problem) { return BlockLanczos(problem).run(); }

}  // namespace lx::ops
