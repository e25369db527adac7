#include "math/reduction.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

Array scan(ScanOp op, const Array& x, std::optional<int64_t> axis, std::optional<DType> dtype,
           bool reverse, const std::optional<Scalar>& skip, bool include_initial,
           const std::optional<Array>& out) {
  const Axis along(x, axis);
  const Missing missing = missing_in(x.dtype(), skip);
  const int64_t length = along.length();
  ResultSpec spec = resized(x, axis, checked_extent(int128{length} + include_initial));
  spec.dtype = sum_dtype(x.dtype(), dtype, out);
  spec.works_in_place = !include_initial;
  return produce(out, spec, {&x}, [&](const Array& result) {
    const auto lines = [&](const Array& array) {
      return reverse ? along.lines_of(array).reversed() : along.lines_of(array);
    };
    if (!include_initial) return backend(x).scan(op, lines(x), missing, lines(result));
    const int64_t first = reverse ? 0 : 1;
    const Array totals = sliced(result, along.first(), first, first + length);
    if (length > 0) backend(x).scan(op, lines(x), missing, lines(totals));
    fill(picked(result, along.first(), reverse ? length : 0), Scalar(identity_of(op)));
  });
}

}  // namespace

Array cumsum(const Array& x, std::optional<int64_t> axis, std::optional<DType> dtype, bool reverse,
             const std::optional<Scalar>& skip, bool include_initial,
             const std::optional<Array>& out) {
  return scan(ScanOp::sum, x, axis, dtype, reverse, skip, include_initial, out);
}

Array cumprod(const Array& x, std::optional<int64_t> axis, std::optional<DType> dtype, bool reverse,
              const std::optional<Scalar>& skip, bool include_initial,
              const std::optional<Array>& out) {
  return scan(ScanOp::product, x, axis, dtype, reverse, skip, include_initial, out);
}

}  // namespace lx::ops
