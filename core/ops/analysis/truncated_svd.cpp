// The matrix is turned to be tall. Its right vectors are eigenvectors of a' a, a product that takes
// one pass and no memory along the height. The values and the left vectors then come from a v, so
// that they lose nothing to the squaring.
#include <cfloat>
#include <cmath>

#include "backend/devices.h"
#include "ops/analysis/block_lanczos.h"
#include "ops/analysis/tall_qr.h"
#include "ops/operators.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "ops/support/random_stream.h"
#include "ops/support/row_blocks.h"
#include "ops/support/slabs.h"
#include "ops/support/terms.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// Refuses a matrix that is not finite.
double largest_magnitude(const Array& x) {
  const double largest = get(vector_norm(x, {}, false, Scalar(HUGE_VAL), {}, {}), {}).real();
  if (!std::isfinite(largest))
    fail(Status::invalid_argument, "x holds NaN or an infinity; replace them first, as with where");
  return largest;
}

/// Products with a' a, times a constant that keeps them within range.
class GramProducts {
 public:
  GramProducts(const Array& a, DType terms) : a_(a), terms_(terms) {
    // Fewer rows would take less time to multiply than their products to add.
    const int64_t least_rows = std::max<int64_t>(rows_in_a_chunk(a), 128);
    steps_ = row_steps(a.shape()[0], a.shape()[1], a.device(), least_rows);
    // A larger step is computed for each of its two products, and never held.
    if (steps_.size() * a.shape()[1] <= 4 * slab_elements(a.device())) blocks_.emplace(a, steps_);
  }

  Array operator()(const Array& vectors) {
    Array products = multiply(vectors);
    if (std::exchange(is_scaled_, true)) return products;
    const double size = highest_of(abs(products, {})).real();
    if (size > 0x1p-40 && size < 0x1p80) return products;
    const double largest = largest_magnitude(a_);
    if (largest == 0) return products;
    scale_ = 1 / std::max<double>(largest, terms_ == DType::float32 ? FLT_MIN : DBL_MIN);
    return multiply(vectors);
  }

 private:
  Array multiply(const Array& vectors) {
    // The constant goes in by parts, so that no step comes near an end of the range.
    const double root = std::sqrt(scale_);
    const Array columns = astype(transposed(vectors) * root, terms_, {});
    const Array part = allocate(vectors.shape(), terms_, a_.device());
    const Array total = zeros(vectors.shape(), DType::float64, Order::row_major, a_.device(), {});
    make_pass(steps_, a_.shape()[1], [&](Span rows) {
      const Array block = blocks_ ? (*blocks_)[rows] : rows_of(a_, rows);
      const Array images = matmul(block, columns, terms_, {});
      if (scale_ != 1) ops::multiply(images, Term(scale_), images);
      add(total, matmul(transposed(images), block, terms_, part), total);
    });
    return total * root;
  }

  Array a_;
  DType terms_;
  Partition steps_;
  std::optional<RowBlocks> blocks_;
  double scale_ = 1;
  bool is_scaled_ = false;
};

/// As float64 rows.
Array right_vectors(const Array& a, DType terms, double tolerance, int64_t k,
                    int64_t max_iterations, const Scalar& seed) {
  // The number of passes is not known, so each counts for a share of what is left.
  int64_t work_left = saturating_product(a.size(), 6);
  const WorkEstimate estimate(work_left);
  const auto counted = [&](const auto& pass) {
    Array result = [&] {
      const Preparation uncounted;
      return pass();
    }();
    checkpoint(work_left / 5);
    work_left -= work_left / 5;
    return result;
  };
  if (a.shape()[1] < least_lanczos_order(k)) {
    const Array r = tall_triangular_factor(a);
    largest_magnitude(r);
    return sliced(svd(r, false)[2], 0, 0, k);
  }
  GramProducts products(a, terms);
  const auto multiply = [&](const Array& vectors) {
    return counted([&] { return products(vectors); });
  };
  return leading_eigenvectors(
      {a.shape()[1], k, a.device(), multiply, epsilon_of(terms), tolerance, max_iterations, seed});
}

void multiply_in_place(const Array& x, const Array& square_matrix) {
  const int64_t width = x.shape()[1];
  make_pass(row_steps(x.shape()[0], width, x.device()), width, [&](Span rows) {
    assign(rows_of(x, rows), {}, matmul(rows_of(x, rows), square_matrix, {}, {}));
  });
}

/// The column of a small value has magnified its rounding, and that of 0 is nothing else.
void restore_orthonormal(const Array& u, const Scalar& seed) {
  const auto orthonormalize = [&](const Array& r) {
    multiply_in_place(u, inv(r) * sign(diagonal(r, 0, 0, 1), {}));
  };
  const Array r = tall_triangular_factor(u);
  const Array is_new_direction = greater(abs(diagonal(r, 0, 0, 1), {}), Term(0.5), {});
  if (is_all_nonzero(is_new_direction)) return orthonormalize(r);
  // Any direction will do from there on.
  const int64_t rank = integer_at(argmin(is_new_direction, {}, false, {}, {}));
  const Array spare = sliced(u, 1, rank, u.shape()[1]);
  normal(spare.shape(), Scalar(0.0), Scalar(1.0), {}, seed, 0, Order::row_major, {}, spare);
  for (int round = 0; round < 2; ++round) orthonormalize(tall_triangular_factor(u));
}

/// Turns u = a v and vt into singular vectors, in place, and gives the values.
Array finish_triplets(const Array& u, const Array& vt, bool is_turned, const Scalar& seed) {
  const auto [unused, s, rotation] = svd(tall_triangular_factor(u), false);
  const double largest = get(s, {0}).real();
  const Array is_null = less_equal(s, Term(largest * epsilon_of(u.dtype())), {});
  assign(vt, {}, matmul(rotation, vt, {}, {}));
  const Array weights = where(is_null, Term(0.0), transposed(rotation) / s, {});
  if (!std::isfinite(largest) || !is_all_nonzero(isfinite(weights, {}))) {
    fail(Status::overflow, "the singular values of x are too large or too small for ", u.dtype(),
         "; multiply x by a constant first");
  }
  multiply_in_place(u, weights);
  if (get(s, {s.size() - 1}).real() <= largest / 8) restore_orthonormal(u, seed);

  const Array signed_rows = is_turned ? transposed(u) : vt;
  const Array signs = where(
      less(max(signed_rows, Dims{1}, false, {}, {}), -min(signed_rows, Dims{1}, false, {}, {}), {}),
      Term(-1.0), Term(1.0), {});
  multiply(u, signs, u);
  multiply(vt, expand_dims(signs, {1}), vt);
  return s;
}

}  // namespace

std::array<Array, 3> truncated_svd(const Array& x, int64_t k,
                                   const std::optional<Scalar>& tolerance, int64_t max_iterations,
                                   const Scalar& seed) {
  check_is_matrix(x, "x");
  const bool is_turned = x.shape()[0] < x.shape()[1];
  const Array a = is_turned ? transposed(x) : x;
  if (k < 0 || k > a.shape()[1]) {
    fail(Status::out_of_range, "k is ", k, ", but a matrix of shape ", x.shape(), " has ",
         a.shape()[1], " singular values");
  }
  const DType dtype = statistic_dtype(x.dtype());
  const double wanted = tolerance ? tolerance->real() : dtype == DType::float32 ? 1e-4 : 1e-8;
  if (!(wanted > 0 && wanted < 1))
    fail(Status::invalid_argument, "tolerance is ", Scalar(wanted),
         ", but must be between 0 and 1");
  if (max_iterations < 1)
    fail(Status::invalid_argument, "max_iterations is ", max_iterations, ", but must be 1 or more");
  const Seeding checked_seed(seed, 0);

  const Array u = allocate({x.shape()[0], k}, dtype, x.device());
  const Array s = allocate({k}, dtype, x.device());
  const Array vt = allocate({k, x.shape()[1]}, dtype, x.device());
  if (k == 0) return {u, s, vt};
  const Array long_vectors = is_turned ? transposed(vt) : u;
  const Array short_vectors = right_vectors(a, dtype, wanted, k, max_iterations, seed);
  matmul(a, astype(transposed(short_vectors), dtype, {}), dtype, long_vectors);
  assign(s, {}, finish_triplets(long_vectors, short_vectors, is_turned, seed));
  assign(is_turned ? transposed(u) : vt, {}, short_vectors);
  return {u, s, vt};
}

}  // namespace lx::ops
