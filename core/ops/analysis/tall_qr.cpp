// A block is cut into leaves that fit the cache, which are factored on all threads. Their triangles
// are stacked, and factored in the same way, until one is left.
#include "ops/analysis/tall_qr.h"

#include "ops/linalg/factors.h"
#include "ops/operators.h"
#include "ops/support/row_blocks.h"
#include "ops/support/terms.h"
#include "runtime/settings.h"

namespace lx::ops {
namespace {

Array float64_zeros(const Dims& shape, Device device) {
  return zeros(shape, DType::float64, Order::row_major, device, {});
}

}  // namespace

TallQr::TallQr(int64_t columns, int64_t responses, Device device)
    : top_{float64_zeros({0, columns}, device), float64_zeros({0, responses}, device)},
      unexplained_(float64_zeros({responses}, device)) {}

TallQr::Rows TallQr::factored(const Rows& rows, int64_t parts) {
  const auto cut = [&](const Array& x) {
    const Array stack =
        reshape(x, {parts, x.shape()[0] / parts, x.shape()[1]}, Order::row_major, {});
    return x.dtype() == DType::float64 ? stack : astype(stack, DType::float64, {});
  };
  const auto stacked = [&](const Array& x) {
    return reshape(x, {parts * x.shape()[1], x.shape()[2]}, Order::row_major, {});
  };
  if (unexplained_.size() == 0) {
    const Array r = stacked(triangular_factor(cut(rows.a)));
    return {r, float64_zeros({r.shape()[0], 0}, r.device())};
  }
  const auto [q, r] = qr(cut(rows.a), QrMode::reduced);
  const Array b = cut(rows.b);
  const Array rotated = matmul(matrix_transpose(q), b, {}, {});
  const Array rest = matmul(q, rotated, {}, {});
  subtract(b, rest, rest);
  ops::add(unexplained_, vecdot(stacked(rest), stacked(rest), 0, {}, {}), unexplained_);
  return {stacked(r), stacked(rotated)};
}

void TallQr::add(const Array& a, const std::optional<Array>& b) {
  const auto joined = [](const Rows& upper, const Rows& lower) {
    return Rows{concat({upper.a, lower.a}, 0, {}), concat({upper.b, lower.b}, 0, {})};
  };
  const int64_t columns = std::max<int64_t>(a.shape()[1], 1);
  const int64_t leaf = std::max(settings().tile_bytes / columns, least_rows(columns));
  Rows rows{a, b ? *b : float64_zeros({a.shape()[0], 0}, a.device())};
  for (int64_t height = a.shape()[0]; height >= 2 * leaf; height = rows.a.shape()[0]) {
    const auto part = [&](Span span) { return Rows{rows_of(rows.a, span), rows_of(rows.b, span)}; };
    const int64_t whole = height / leaf * leaf;
    rows = joined(factored(part({0, whole}), height / leaf), part({whole, height - whole}));
  }
  top_ = factored(joined(top_, rows), 1);
}

Array tall_triangular_factor(const Array& x) {
  const int64_t width = x.shape()[1];
  const Partition steps = row_steps(x.shape()[0], width, x.device(), TallQr::least_rows(width));
  RowBlocks blocks(x, steps);
  TallQr factors(width, 0, x.device());
  make_pass(steps, width, [&](Span rows) { factors.add(blocks[rows]); });
  return factors.r();
}

}  // namespace lx::ops
