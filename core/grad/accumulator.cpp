#include "grad/accumulator.h"

#include <utility>

#include "grad/gradients.h"
#include "ops/operators.h"

namespace lx::grad {

void Accumulator::add(Array g) {
  // A long sum would saturate in half precision, and a short one is not worth twice the memory.
  constexpr int64_t short_sum = 3;
  const auto is_spare = [](const Array& x) { return x.is_sole_owner() && !x.read_only(); };
  if (!total_) {
    total_ = std::move(g);
    return;
  }
  if (++terms_ == short_sum) total_ = converted(*total_, unhalved(g.dtype()));
  if (is_spare(*total_)) {
    total_ = ops::add(*total_, g, total_);
  } else if (is_spare(g) && g.dtype() == total_->dtype()) {
    total_ = ops::add(*total_, g, g);
  } else {
    total_ = ops::broadcast_to(ops::add(unrepeated(*total_), unrepeated(g), {}), g.shape());
  }
}

std::optional<Array> Accumulator::total(DType dtype) const {
  return total_ ? std::optional(converted(*total_, dtype)) : std::nullopt;
}

}  // namespace lx::grad
