#include "grad/scans.h"

#include "grad/formulas.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/slabs.h"

namespace lx::grad {

using namespace ops;

Array without_initial(const Array& totals, std::optional<int64_t> axis, bool reverse) {
  const Axis along(totals, axis);
  return sliced(totals, along.first(), reverse ? 0 : 1, along.length() - (reverse ? 1 : 0));
}

void overwrite_missing(const Array& target, const Array& x, const std::optional<Scalar>& skip,
                       double value) {
  if (!skip) return;
  const Presence present(x.dtype(), *skip);
  for_each_slab(target, [&](const Slab& slab) {
    where(present(slab.of(x)), slab.of(target), Term(value), slab.of(target));
  });
}

}  // namespace lx::grad
