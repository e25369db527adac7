#include "exec/map_op.h"
#include "ops/operands.h"
#include "ops/operators.h"
#include "ops/output.h"

namespace lx::ops {
namespace {

template <size_t count>
Array apply(MapOp op, std::array<MapInput, count> inputs, DType dtype,
            const std::optional<Array>& out) {
  Dims shape;
  for (const MapInput& input : inputs) shape = broadcast_shapes(shape, input.array.shape());
  std::array<const Array*, count> arrays{};
  Device device;  // scalars are on the host, and go with any
  for (size_t i = 0; i < count; ++i) {
    Array& array = inputs[i].array;
    if (array.shape() != shape) array = broadcast(array, shape, "an operand");
    arrays[i] = &array;
    if (array.device() != Device{}) device = array.device();
  }
  const ResultSpec spec{.shape = shape,
                        .dtype = dtype,
                        .device = out ? out->device() : device,
                        .axis_order = layout_like(arrays),
                        .works_in_place = true,
                        .converts = true};
  return produce(out, spec, arrays,
                 [&](const Array& result) { backend(result).map(op, inputs, result); });
}

MapInput seen_as(DType dtype, const Operand& operand, const char* name) {
  return {as_array(operand, dtype, name), dtype};
}

Array arithmetic(MapOp op, const Operand& a, const Operand& b, DType dtype,
                 const std::optional<Array>& out) {
  return apply<2>(op, {seen_as(dtype, a, "a"), seen_as(dtype, b, "b")}, dtype, out);
}

/// A scalar that does not fit the other operand's dtype keeps a dtype of its own.
DType compared_dtype(const Operand& operand, const Operand& other) {
  const auto* scalar = std::get_if<Scalar>(&operand);
  if (!scalar) return std::get<Array>(operand).dtype();
  if (std::holds_alternative<Scalar>(other)) return scalar->dtype();
  const DType weak = promoted(operand, other);
  return scalar->fits(weak) ? weak : scalar->dtype();
}

std::array<MapInput, 2> compared(const Operand& a, const Operand& b) {
  DType a_as = compared_dtype(a, b);
  DType b_as = compared_dtype(b, a);
  // No dtype holds both uint64 and a negative integer, so those are compared as they are.
  if (a_as == DType::uint64 && kind_of(b_as) == Kind::signed_integer) {
    b_as = DType::int64;
  } else if (b_as == DType::uint64 && kind_of(a_as) == Kind::signed_integer) {
    a_as = DType::int64;
  } else {
    a_as = b_as = promote(a_as, b_as);
  }
  return {seen_as(a_as, a, "a"), seen_as(b_as, b, "b")};
}

std::array<MapInput, 2> swapped(const std::array<MapInput, 2>& inputs) {
  broadcast_shapes(inputs[0].array.shape(),
                   inputs[1].array.shape());  // a refusal names them in order
  return {inputs[1], inputs[0]};
}

}  // namespace

Array add(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return arithmetic(MapOp::add, a, b, promoted(a, b), out);
}

Array subtract(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  const DType dtype = promoted(a, b);
  if (dtype == DType::boolean) {
    fail(Status::invalid_argument,
         "a and b are both bool; convert one with astype, or use not_equal");
  }
  return arithmetic(MapOp::subtract, a, b, dtype, out);
}

Array multiply(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return arithmetic(MapOp::multiply, a, b, promoted(a, b), out);
}

Array divide(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  const DType dtype = promoted(a, b);
  return arithmetic(MapOp::divide, a, b, is_float(dtype) ? dtype : DType::float64, out);
}

Array equal(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return apply(MapOp::equal, compared(a, b), DType::boolean, out);
}

Array not_equal(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return apply(MapOp::not_equal, compared(a, b), DType::boolean, out);
}

Array less(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return apply(MapOp::less, compared(a, b), DType::boolean, out);
}

Array less_equal(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return apply(MapOp::less_equal, compared(a, b), DType::boolean, out);
}

Array greater(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return apply(MapOp::less, swapped(compared(a, b)), DType::boolean, out);
}

Array greater_equal(const Operand& a, const Operand& b, const std::optional<Array>& out) {
  return apply(MapOp::less_equal, swapped(compared(a, b)), DType::boolean, out);
}

Array where(const Array& condition, const Operand& a, const Operand& b,
            const std::optional<Array>& out) {
  const DType dtype = promoted(a, b);
  return apply<3>(
      MapOp::where,
      {MapInput{condition, DType::boolean}, seen_as(dtype, a, "a"), seen_as(dtype, b, "b")}, dtype,
      out);
}

}  // namespace lx::ops
