#include "ops/linalg/stacks.h"

#include "ops/operators.h"
#include "ops/support/slabs.h"

namespace lx::ops {

MatrixStack MatrixStack::of(const Array& x, const char* name) {
  if (x.rank() < 2)
    fail(Status::invalid_argument, name, " has shape ", x.shape(), ", but needs 2 axes or more");
  return {x.shape().first(x.rank() - 2), x.shape()[x.rank() - 2], x.shape().back()};
}

MatrixStack MatrixStack::of_squares(const Array& x, const char* name) {
  MatrixStack matrices = of(x, name);
  if (matrices.rows != matrices.columns) {
    fail(Status::invalid_argument, name, " has shape ", x.shape(),
         ", but its matrices must be square");
  }
  return matrices;
}

int64_t matrices_per_slab(int64_t elements, Device device) {
  return std::max<int64_t>(slab_elements(device) / std::max<int64_t>(elements, 1), 1);
}

// With the elements as one more axis, progress is counted in them.
void for_each_slab_of_matrices(const Dims& stack, int64_t elements, Device device,
                               FunctionRef<void(const Box&)> visit) {
  const int64_t weight = std::clamp<int64_t>(elements, 1, slab_elements(device));
  checked_bytes(stack + Dims{weight}, DType::uint8);
  for_each_flat_slab(stack + Dims{weight}, matrices_per_slab(elements, device) * weight,
                     [&](const Box& slab) { visit(slab.first(stack.size())); });
}

Array as_columns(const Array& vectors) { return expand_dims(vectors, {-1}); }
Array as_matrices(const Array& numbers) { return expand_dims(numbers, {-2, -1}); }

}  // namespace lx::ops
