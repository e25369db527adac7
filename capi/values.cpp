#include "values.h"

#include <iterator>
#include <span>

#include "handles.h"

namespace lx::capi {
namespace {

static_assert(static_cast<lx_order>(Order::column_major) == LX_COLUMN_MAJOR);
static_assert(static_cast<lx_device_kind>(DeviceKind::cuda) == LX_CUDA);
static_assert(max_rank == LX_MAX_RANK);

bool is_number(const lx_value& value) {
  return value.kind >= LX_KIND_BOOL && value.kind <= LX_KIND_FLOAT;
}

[[noreturn]] void refuse(const lx_value& value, const char* name, const char* wanted) {
  static constexpr const char* kinds[] = {
      "none",     "the bool ",        "the integer ",       "the integer ", "the float ",
      "an array", "a list of arrays", "a list of integers", "a range",      "a list of subscripts",
      "a device"};
  const bool known = value.kind >= 0 && value.kind < std::ssize(kinds);
  const std::string given =
      known ? kinds[value.kind] : "of the unknown kind " + to_text(value.kind);
  fail(Status::invalid_argument, name, " is ", given,
       is_number(value) ? to_text(from_value<Scalar>(value, name)) : "", ", but must be ", wanted);
}

void expect(const lx_value& value, lx_kind kind, const char* name, const char* wanted) {
  if (value.kind != kind) refuse(value, name, wanted);
}

template <class List>
auto items_of(const List& list, const char* name) {
  check_list(list.items, list.count, name);
  return std::span(list.items, list.count);
}

Range to_range(const lx_range& range) {
  const auto part = [](lx_dim_t given) {
    return given == LX_NONE ? std::nullopt : std::optional(given);
  };
  return {part(range.start), part(range.stop), part(range.step)};
}

Subscript to_subscript(const lx_subscript& subscript, const char* name) {
  switch (subscript.kind) {
    case LX_SUBSCRIPT_INDEX:
      return subscript.range.start;
    case LX_SUBSCRIPT_RANGE:
      return to_range(subscript.range);
    case LX_SUBSCRIPT_NEW_AXIS:
      return NewAxis{};
    case LX_SUBSCRIPT_ELLIPSIS:
      return Ellipsis{};
    default:
      fail(Status::invalid_argument, name, " has a subscript of the unknown kind ", subscript.kind);
  }
}

}  // namespace

void check_list(const void* items, lx_dim_t count, const char* name) {
  if (count < 0) fail(Status::invalid_argument, name, " has count ", count, ", which is negative");
  if (count > 0 && !items) fail(Status::invalid_argument, name, " is null, but has count ", count);
}

template <>
bool from_value(const lx_value& value, const char* name) {
  expect(value, LX_KIND_BOOL, name, "a bool");
  return value.as.integer != 0;
}

template <>
int64_t from_value(const lx_value& value, const char* name) {
  if (value.kind != LX_KIND_UINT) expect(value, LX_KIND_INT, name, "an integer");
  return static_cast<int64_t>(from_value<Scalar>(value, name).bits(DType::int64, name));
}

template <>
Scalar from_value(const lx_value& value, const char* name) {
  switch (value.kind) {
    case LX_KIND_BOOL:
      return Scalar(value.as.integer != 0);
    case LX_KIND_INT:
      return Scalar(value.as.integer);
    case LX_KIND_UINT:
      return Scalar(value.as.unsigned_integer);
    case LX_KIND_FLOAT:
      return Scalar(value.as.real);
    default:
      refuse(value, name, "a number");
  }
}

template <>
DType from_value(const lx_value& value, const char* name) {
  return checked_enum(from_value<int64_t>(value, name), all_dtypes.back(), name);
}

template <>
Order from_value(const lx_value& value, const char* name) {
  return checked_enum(from_value<int64_t>(value, name), Order::column_major, name);
}

template <>
Device from_value(const lx_value& value, const char* name) {
  expect(value, LX_KIND_DEVICE, name, "a device");
  return {checked_enum(value.as.device.kind, DeviceKind::cuda, "the device's kind"),
          value.as.device.index};
}

template <>
Dims from_value(const lx_value& value, const char* name) {
  if (value.kind == LX_KIND_INT || value.kind == LX_KIND_UINT)
    return {from_value<int64_t>(value, name)};
  expect(value, LX_KIND_DIMS, name, "an integer or a list of integers");
  const auto items = items_of(value.as.dims, name);
  if (std::ssize(items) > max_rank) {
    fail(Status::invalid_argument, name, " has ", items.size(),
         " entries, but an array has at most ", max_rank, " axes");
  }
  return {items.data(), items.data() + items.size()};
}

template <>
Array from_value(const lx_value& value, const char* name) {
  expect(value, LX_KIND_ARRAY, name, "an array");
  return lookup(value.as.array, name);
}

template <>
Operand from_value(const lx_value& value, const char* name) {
  if (is_number(value)) return from_value<Scalar>(value, name);
  expect(value, LX_KIND_ARRAY, name, "an array or a number");
  return lookup(value.as.array, name);
}

template <>
Positions from_value(const lx_value& value, const char* name) {
  if (value.kind == LX_KIND_INT || value.kind == LX_KIND_UINT)
    return from_value<int64_t>(value, name);
  if (value.kind == LX_KIND_RANGE) return to_range(value.as.range);
  expect(value, LX_KIND_ARRAY, name, "an integer, a range or an array");
  return lookup(value.as.array, name);
}

template <>
std::vector<Array> from_value(const lx_value& value, const char* name) {
  expect(value, LX_KIND_ARRAYS, name, "a list of arrays");
  std::vector<Array> arrays;
  for (lx_array handle : items_of(value.as.arrays, name)) {
    arrays.push_back(lookup(handle, (to_text(name) + "[" + to_text(arrays.size()) + "]").c_str()));
  }
  return arrays;
}

template <>
std::vector<Subscript> from_value(const lx_value& value, const char* name) {
  expect(value, LX_KIND_SUBSCRIPTS, name, "a list of subscripts");
  std::vector<Subscript> subscripts;
  for (const lx_subscript& each : items_of(value.as.subscripts, name))
    subscripts.push_back(to_subscript(each, name));
  return subscripts;
}

lx_value to_value(const Scalar& scalar) {
  if (const auto* truth = std::get_if<bool>(&scalar.value())) return lx_bool(*truth);
  if (const auto* integer = std::get_if<int64_t>(&scalar.value())) return lx_int(*integer);
  if (const auto* natural = std::get_if<uint64_t>(&scalar.value())) return lx_uint(*natural);
  return lx_float(scalar.real());
}

lx_missing from_missing(const std::optional<MissingCode>& missing) {
  return missing ? lx_missing{to_value(missing->code), missing->logical} : lx_no_missing();
}

std::optional<MissingCode> to_missing(const lx_missing& given, DType dtype) {
  constexpr const char* name = "the missing-value code";
  if (is_none(given.code)) return std::nullopt;
  if (given.code.kind != LX_KIND_UINT) expect(given.code, LX_KIND_INT, name, "an integer or none");
  return MissingCode(from_value<Scalar>(given.code, name), given.logical, dtype);
}

}  // namespace lx::capi
