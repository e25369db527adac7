#include "ops/axes.h"
#include "ops/operands.h"
#include "ops/operators.h"
#include "ops/output.h"

namespace lx::ops {

Array cumsum(const Array& x, std::optional<int64_t> axis, std::optional<DType> dtype, bool reverse,
             const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  const Axis along(x, axis);
  const Missing missing = missing_in(x.dtype(), skip);
  ResultSpec spec = resized(x, axis, along.length());
  spec.dtype = sum_dtype(x.dtype(), dtype, out);
  spec.works_in_place = true;
  return produce(out, spec, {&x}, [&](const Array& result) {
    const auto lines = [&](const Array& array) {
      return reverse ? along.lines_of(array).reversed() : along.lines_of(array);
    };
    backend(x).scan(ScanOp::sum, lines(x), missing, lines(result));
  });
}

}  // namespace lx::ops
