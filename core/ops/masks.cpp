#include "ops/masks.h"

#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

Axis masked_axes(const Array& x, const Array& mask) {
  if (mask.dtype() != DType::boolean) {
    fail(Status::invalid_argument, "mask has dtype ", mask.dtype(), ", but must be bool");
  }
  if (mask.rank() > x.rank() || mask.shape() != x.shape().first(mask.rank())) {
    fail(Status::invalid_argument, "mask has shape ", mask.shape(), ", which shape ", x.shape(),
         " does not start with");
  }
  return Axis::leading(x, mask.rank());
}

}  // namespace

Array compacted(const Array& x, const Axis& axis, const Array& mask,
                const std::optional<Array>& out) {
  const ResultSpec spec{axis.shape_with({nonzeros_in(mask)}), x.dtype(), x.device()};
  return produce(out, spec, {&x, &mask}, [&](const Array& result) {
    backend(x).compact(axis.lines_of(x), mask, axis.lines_of(result));
  });
}

Array mask_select(const Array& x, const Array& mask, const std::optional<Array>& out) {
  return compacted(x, masked_axes(x, mask), mask, out);
}

void mask_assign(const Array& x, const Array& mask, const Operand& values) {
  check_writable(x, "x");
  const Axis axis = masked_axes(x, mask);
  const Array source = values_for(x, values, axis.shape_with({nonzeros_in(mask)}));
  if (source.size() > 0)
    backend(x).expand(axis.lines_of(source), apart_from(x, mask), axis.lines_of(x));
}

Array nonzero(const Array& x, const std::optional<Array>& out) {
  if (x.rank() == 0)
    fail(Status::invalid_argument, "x has shape (), but needs an axis to have indices");
  return produce(out, {{x.rank(), nonzeros_in(x)}, DType::int64, x.device()}, {&x},
                 [&](const Array& result) { backend(x).locate(x, result); });
}

}  // namespace lx::ops
