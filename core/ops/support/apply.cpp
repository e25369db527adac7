#include "ops/support/apply.h"

#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "source/deferred.h"
#include "source/storing.h"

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
  const ResultSpec spec = result_of(arrays, map_result(op, inputs.back().as), out);
  if (auto result = out ? std::nullopt : deferred(op, inputs, spec.layout())) return *result;
  return produce(out, spec, arrays, [&](const Array& result) {
    if (std::ranges::none_of(arrays, &Array::is_deferred))
      return backend(result).map(op, inputs, result);
    // As one program, so that what the inputs share is computed once.
    const Array values = fused(op, inputs, result.axis_order());
    expect_reads(values);
    backend(result).copy(values, result);
  });
}

Array apply_as(MapOp op, const Array& x, DType dtype, const Out& out) {
  return apply<1>(op, {MapInput{x, dtype}}, out);
}

Array apply_as(MapOp op, const Operand& a, const Operand& b, DType dtype, const Out& out) {
  return apply<2>(op, {seen_as(dtype, a, "a"), seen_as(dtype, b, "b")}, out);
}

Array converted_to(const ResultSpec& spec, const Array& x, const Out& out) {
  const std::array input{MapInput{x, spec.dtype}};
  if (auto result = out ? std::nullopt : deferred(std::nullopt, input, spec.layout()))
    return *result;
  expect_reads(x);
  return copied_to(spec, x, out);
}

Array copied_to(const ResultSpec& spec, const Array& x, const Out& out) {
  return produce(out, spec, {&x}, [&](const Array& result) {
    if (!result.coincides_with(x) || result.dtype() != x.dtype()) backend(result).copy(x, result);
  });
}

Array constant_over(const Array& x, const Scalar& value, DType dtype, const Out& out) {
  const ResultSpec spec = result_of(std::array{&x}, dtype, out);
  if (x.device() == Device{})
    return converted_to(spec, broadcast(as_array(value, dtype, "value"), x.shape(), "value"), out);
  // Deferred, it would be on the device of its only operand, which is the host.
  return produce(out, spec, {&x}, [&](const Array& result) { fill(result, value); });
}

Array unchanged(const Array& x, const Out& out) {
  return converted_to(result_of(std::array{&x}, x.dtype(), out), x, out);
}

}  // namespace lx::ops
