#include "ops/support/apply.h"

#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

/// For inputs of one shape.
ResultSpec result_of(std::span<const Array* const> inputs, DType dtype, const Out& out) {
  Device device;  // scalars are on the host, and go with any
  for (const Array* input : inputs) {
    if (input->device() != Device{}) device = input->device();
  }
  return {.shape = inputs.front()->shape(),
          .dtype = dtype,
          .device = out ? out->device() : device,
          .axis_order = layout_like(inputs),
          .works_in_place = true,
          .converts = true};
}

}  // namespace

MapInput seen_as(DType dtype, const Operand& operand, const char* name) {
  return {as_array(operand, dtype, name), dtype};
}

Array broadcast_and_map(MapOp op, std::span<MapInput> inputs, const Out& out) {
  Dims shape;
  for (const MapInput& input : inputs) shape = broadcast_shapes(shape, input.array.shape());
  std::array<const Array*, most_map_inputs> places{};
  for (size_t i = 0; i < inputs.size(); ++i) {
    Array& array = inputs[i].array;
    if (array.shape() != shape) array = broadcast(array, shape, "an operand");
    places[i] = &array;
  }
  const std::span<const Array* const> arrays(places.data(), inputs.size());
  return produce(out, result_of(arrays, map_result(op, inputs.back().as), out), arrays,
                 [&](const Array& result) { backend(result).map(op, inputs, result); });
}

Array apply_as(MapOp op, const Array& x, DType dtype, const Out& out) {
  return apply<1>(op, {MapInput{x, dtype}}, out);
}

Array apply_as(MapOp op, const Operand& a, const Operand& b, DType dtype, const Out& out) {
  return apply<2>(op, {seen_as(dtype, a, "a"), seen_as(dtype, b, "b")}, out);
}

Array unchanged(const Array& x, const Out& out) {
  return produce(out, result_of(std::array{&x}, x.dtype(), out), {&x},
                 [&](const Array& result) { backend(result).copy(x, result); });
}

}  // namespace lx::ops
