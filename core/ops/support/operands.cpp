#include "ops/support/operands.h"

#include <cmath>

#include "ops/operators.h"

namespace lx::ops {

DType promoted(const Operand& a, const Operand& b) {
  const auto dtype_of = [](const Operand& operand) {
    return std::visit([](const auto& held) { return held.dtype(); }, operand);
  };
  if (a.index() == b.index()) return promote(dtype_of(a), dtype_of(b));
  const bool a_is_weak = std::holds_alternative<Scalar>(a);
  const DType weak = dtype_of(a_is_weak ? a : b);
  const DType strong = dtype_of(a_is_weak ? b : a);
  const auto stage = [](DType dtype) { return is_float(dtype) ? 2 : is_integer(dtype) ? 1 : 0; };
  if (stage(weak) <= stage(strong)) return strong;
  return is_float(weak) ? DType::float64 : DType::int64;
}

Array as_array(const Operand& operand, DType dtype, const char* name) {
  if (const auto* array = std::get_if<Array>(&operand)) return *array;
  const auto storage =
      std::make_shared<StorageOf<uint64_t>>(Device{}, std::get<Scalar>(operand).bits(dtype, name));
  return {storage, reinterpret_cast<std::byte*>(&storage->owner), dtype, {}, {}};
}

Array comparable_with(DType dtype, const Operand& values, const char* name) {
  const auto* number = std::get_if<Scalar>(&values);
  if (!number) return std::get<Array>(values);
  const bool is_weak = is_float(dtype) || (is_integer(dtype) && !is_float(number->dtype()));
  return as_array(values, is_weak && number->fits(dtype) ? dtype : number->dtype(), name);
}

bool straddle_int64(DType a, DType b) {
  return (a == DType::uint64 && kind_of(b) == Kind::signed_integer) ||
         (b == DType::uint64 && kind_of(a) == Kind::signed_integer);
}

Array trimmed_to_rank(Array values, int64_t rank) {
  while (values.rank() > rank && values.shape()[0] == 1) values = picked(values, 0, 0);
  return values;
}

Array apart_from(const Array& target, const Array& input) {
  return input.may_overlap(target) ? astype(input, input.dtype(), {}) : input;
}

Array values_for(const Array& target, const Operand& values, const Dims& shape) {
  const Array given = trimmed_to_rank(as_array(values, target.dtype(), "values"), shape.size());
  return broadcast(apart_from(target, given), shape, "values");
}

bool can_mark(const Scalar& skip, DType dtype) {
  if (dtype == DType::boolean) return skip.real() == 0 || skip.real() == 1;
  if (!skip.fits(dtype)) return false;
  return std::isinf(skip.real()) ||
         !std::isinf(Scalar::of_bits(skip.bits(dtype, "skip"), dtype).real());
}

Missing missing_in(DType dtype, const std::optional<Scalar>& skip) {
  if (!skip || (std::isnan(skip->real()) && !is_float(dtype))) return std::nullopt;
  if (!can_mark(*skip, dtype))
    fail(Status::overflow, "skip is ", *skip, ", which ", dtype, " cannot hold");
  return skip->bits(dtype, "skip");
}

Array counting(int64_t first, int64_t count, Device device) {
  return arange(Scalar(first), Scalar(first + count), Scalar(true), DType::int64, device, {});
}

}  // namespace lx::ops
