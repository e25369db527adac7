#include <array>
#include <cmath>

#include "ops/operators.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

/// True where a column comes before its row, or is its row if `with_diagonal`.
Array lower_mask(int64_t side, bool with_diagonal, Device device) {
  const Preparation preparation;
  const Array columns = arange(Scalar(side), {}, Scalar(int64_t{1}), DType::int32, device, {});
  return (with_diagonal ? less_equal : less)(columns, expand_dims(columns, {1}), {});
}

/// Keeps one side of diagonal k. The rows that it crosses go in bands: two plain rectangles, and
/// between them a square that needs a mask.
Array triangle(const Array& x, int64_t k, bool keeps_lower, const std::optional<Array>& out) {
  check_has_matrices(x);
  const int64_t height = x.shape()[x.rank() - 2];
  const int64_t width = x.shape().back();
  const int64_t offset = std::clamp(k, -height, width);
  const Span crossed{std::max<int64_t>(-offset, 0), diagonal(x, k, -2, -1).shape().back()};
  const auto part = [](const Array& array, Span rows, Span columns) {
    return sliced(sliced(array, array.rank() - 2, rows.first, rows.end()), array.rank() - 1,
                  columns.first, columns.end());
  };
  const Array zero = broadcast(as_array(Scalar(false), x.dtype(), "zero"), x.shape(), "zero");
  const Array& lower = keeps_lower ? x : zero;
  const Array& upper = keeps_lower ? zero : x;

  ResultSpec spec = laid_out_like(x, x.shape());
  spec.works_in_place = true;
  return produce(out, spec, {&x}, [&](const Array& result) {
    const Partition bands(crossed, static_cast<int64_t>(std::sqrt(slab_elements(x.device()) / 4)));
    const Array mask = lower_mask(bands.size(), keeps_lower, x.device());
    const WorkEstimate estimate(result.size());
    const auto copy_part = [&](const Array& source, Span rows, Span columns) {
      const Array target = part(result, rows, columns);
      if (target.size() > 0 && !source.coincides_with(result))
        backend(x).copy(part(source, rows, columns), target);
    };
    copy_part(upper, {0, crossed.first}, {0, width});
    for (const Span rows : bands) {
      const Span square{rows.first + offset, rows.count};
      copy_part(lower, rows, {0, square.first});
      where(part(mask, {0, rows.count}, {0, rows.count}), part(lower, rows, square),
            part(upper, rows, square), part(result, rows, square));
      copy_part(upper, rows, {square.end(), width - square.end()});
    }
    copy_part(lower, {crossed.end(), height - crossed.end()}, {0, width});
  });
}

}  // namespace

Array tril(const Array& x, int64_t k, const std::optional<Array>& out) {
  return triangle(x, k, true, out);
}

Array triu(const Array& x, int64_t k, const std::optional<Array>& out) {
  return triangle(x, k, false, out);
}

Array trace(const Array& x, int64_t offset, int64_t axis1, int64_t axis2,
            std::optional<DType> dtype, const std::optional<Array>& out) {
  return sum(diagonal(x, offset, axis1, axis2), Dims{-1}, dtype, false, {}, out);
}

}  // namespace lx::ops
