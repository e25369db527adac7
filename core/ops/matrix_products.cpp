#include "ops/matrix_products.h"

#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/output.h"
#include "source/storing.h"

namespace lx::ops {
namespace {

DType product_dtype(DType a, DType b, std::optional<DType> dtype, const std::optional<Array>& out) {
  if (!dtype && !out) return promote(a, b);
  const DType result = result_dtype(dtype, out, a);
  const char* name = dtype ? "dtype is " : "out has dtype ";
  if ((is_float(a) || is_float(b)) && !is_float(result))
    fail(Status::invalid_argument, name, result, ", but ", a, " times ", b, " needs a float");
  if (result == DType::boolean && (a != result || b != result))
    fail(Status::invalid_argument, name, result, ", but ", a, " times ", b, " needs a number");
  return result;
}

void check_paired(const Array& a, int64_t a_axis, const Array& b, int64_t b_axis) {
  if (a.shape()[a_axis] == b.shape()[b_axis]) return;
  fail(Status::invalid_argument, "a and b must be equally long where they pair, but in a, ",
       Axis(a, a_axis), ", and in b, ", Axis(b, b_axis));
}

/// A few lines are read again for every few lines that they meet, and a factor again for each
/// matrix that it is broadcast to. Between many lines, the products outweigh any reading.
void expect_rereads(const Lines& factor, int64_t matrices, int64_t lines_met) {
  constexpr int64_t few_lines = 8;
  if (!factor.array.is_deferred()) return;
  const int64_t rounds = factor.count() / matrices < few_lines ? lines_met / few_lines : 0;
  const int64_t repeats = factor.array.size() / unrepeated(factor.array).size();
  if (rounds > 1 || repeats > 1)
    expect_reads(factor.array, static_cast<double>(std::max<int64_t>(rounds, 1)));
}

/// The inner product of every line of `rows` with every line of `columns`. Their axes before the
/// last `own_rank` of a batch shape broadcast together, and are not crossed.
Array inner_products(const Lines& rows, int64_t rows_own_rank, const Lines& columns,
                     int64_t columns_own_rank, std::optional<DType> dtype,
                     const std::optional<Array>& out) {
  const int64_t rows_split = rows.batch_rank() - rows_own_rank;
  const int64_t columns_split = columns.batch_rank() - columns_own_rank;
  const Dims shared = broadcast_shapes(rows.array.shape().first(rows_split),
                                       columns.array.shape().first(columns_split));
  const ResultSpec spec{
      shared + rows.batch_shape().from(rows_split) + columns.batch_shape().from(columns_split),
      product_dtype(rows.dtype(), columns.dtype(), dtype, out), rows.array.device()};
  return produce(out, spec, {&rows.array, &columns.array}, [&](const Array& result) {
    if (rows.length() == 0) return backend(result).clear(result);
    const auto stacked = [&](const Lines& x, int64_t split, const char* name) {
      return Lines{broadcast(x.array, shared + x.array.shape().from(split), name), x.depth};
    };
    const Lines left = stacked(rows, rows_split, "a");
    const Lines right = stacked(columns, columns_split, "b");
    const int64_t matrices = shared.product();
    expect_rereads(left, matrices, right.count() / matrices);
    expect_rereads(right, matrices, left.count() / matrices);
    backend(result).matmul(left, right, result);
  });
}

void check_has_axes(const Array& x, const char* name) {
  if (x.rank() == 0) fail(Status::invalid_argument, name, " has shape (), but needs an axis");
}

}  // namespace

std::array<Dims, 2> paired_axes(const Dims& a_shape, const Dims& b_shape, int64_t count,
                                const std::optional<Dims>& a_axes,
                                const std::optional<Dims>& b_axes) {
  if (!a_axes && !b_axes) {
    const int64_t most = std::min(a_shape.size(), b_shape.size());
    if (count < 0 || count > most) {
      fail(Status::invalid_argument, "axes is ", count, ", but must be from 0 to ", most,
           " for shapes ", a_shape, " and ", b_shape);
    }
    return {Dims::counting(a_shape.size() - count, a_shape.size()), Dims::counting(0, count)};
  }
  if (!a_axes || !b_axes || a_axes->size() != b_axes->size()) {
    const auto text = [](const std::optional<Dims>& axes) {
      return axes ? to_text(*axes) : "none";
    };
    fail(Status::invalid_argument, "a_axes is ", text(a_axes), " and b_axes is ", text(b_axes),
         ", but they must be lists of one length");
  }
  return {checked_axes(*a_axes, a_shape), checked_axes(*b_axes, b_shape)};
}

Array matmul(const Array& a, const Array& b, std::optional<DType> dtype,
             const std::optional<Array>& out) {
  check_has_axes(a, "a");
  check_has_axes(b, "b");
  const int64_t b_axis = std::max<int64_t>(b.rank() - 2, 0);
  check_paired(a, a.rank() - 1, b, b_axis);
  return inner_products({a, 1}, a.rank() > 1 ? 1 : 0, Lines::along(b, {b_axis}),
                        b.rank() > 1 ? 1 : 0, dtype, out);
}

Array tensordot(const Array& a, const Array& b, int64_t axes, const std::optional<Dims>& a_axes,
                const std::optional<Dims>& b_axes, std::optional<DType> dtype,
                const std::optional<Array>& out) {
  const auto [of_a, of_b] = paired_axes(a.shape(), b.shape(), axes, a_axes, b_axes);
  for (int64_t pair = 0; pair < of_a.size(); ++pair) check_paired(a, of_a[pair], b, of_b[pair]);
  const Lines rows = Lines::along(a, of_a);
  const Lines columns = Lines::along(b, of_b);
  return inner_products(rows, rows.batch_rank(), columns, columns.batch_rank(), dtype, out);
}

Array vecdot(const Array& a, const Array& b, int64_t axis, std::optional<DType> dtype,
             const std::optional<Array>& out) {
  const int64_t a_axis = checked_axis(axis, a.shape());
  const int64_t b_axis = checked_axis(axis, b.shape());
  check_paired(a, a_axis, b, b_axis);
  return inner_products(Lines::along(a, {a_axis}), 0, Lines::along(b, {b_axis}), 0, dtype, out);
}

Array outer(const Array& a, const Array& b, const std::optional<Array>& out) {
  check_is_vector(a, "a");
  check_is_vector(b, "b");
  const ResultSpec spec{{a.size(), b.size()}, promote(a.dtype(), b.dtype()), a.device()};
  return produce(out, spec, {&a, &b}, [&](const Array& result) {
    multiply(a.view(0, {a.size(), 1}, {a.strides()[0], 0}), b, result);
  });
}

}  // namespace lx::ops
