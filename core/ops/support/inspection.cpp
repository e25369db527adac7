#include "ops/support/inspection.h"

#include "backend/devices.h"
#include "ops/operators.h"
#include "ops/support/elements.h"
#include "runtime/progress.h"

namespace lx::ops {

Scalar lowest_of(const Array& x) {
  const Preparation preparation;
  return get(min(x, {}, false, {}, {}), {});
}

Scalar highest_of(const Array& x) {
  const Preparation preparation;
  return get(max(x, {}, false, {}, {}), {});
}

Scalar total_of(const Array& x, DType dtype) {
  const Preparation preparation;
  return get(sum(x, {}, dtype, false, {}, {}), {});
}

int64_t nonzeros_in(const Array& x) {
  if (x.size() == 0) return 0;
  const Preparation preparation;
  const Array count = allocate({}, DType::int64, x.device());
  backend(x).reduce({ReduceOp::count}, Lines::along(x, x.axis_order()), Missing(0), count);
  return integer_at(count);
}

bool is_all_nonzero(const Array& x) {
  const Preparation preparation;
  return get(all(x, {}, false, {}, {}), {}).real() != 0;
}

int64_t integer_at(const Array& x, const Dims& index) {
  return std::get<int64_t>(get(x, index).value());
}

}  // namespace lx::ops
