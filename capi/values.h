// From the ABI's values to the core's, checking whatever a caller could get wrong.
#pragma once

#include <longaxis.h>

#include <optional>
#include <vector>

#include "ops/support/arguments.h"

namespace lx::capi {

/// Defined for each C++ type of the operator table. `name` is the argument's.
template <class T>
T from_value(const lx_value& value, const char* name);

template <>
bool from_value(const lx_value& value, const char* name);
template <>
int64_t from_value(const lx_value& value, const char* name);
template <>
Scalar from_value(const lx_value& value, const char* name);
template <>
DType from_value(const lx_value& value, const char* name);
template <>
Order from_value(const lx_value& value, const char* name);
template <>
Device from_value(const lx_value& value, const char* name);
template <>
Dims from_value(const lx_value& value, const char* name);
template <>
Array from_value(const lx_value& value, const char* name);
template <>
Operand from_value(const lx_value& value, const char* name);
template <>
Positions from_value(const lx_value& value, const char* name);
template <>
std::vector<Array> from_value(const lx_value& value, const char* name);
template <>
std::vector<Subscript> from_value(const lx_value& value, const char* name);

inline bool is_none(const lx_value& value) {
  return value.kind == LX_KIND_NONE || (value.kind == LX_KIND_ARRAY && !value.as.array);
}

/// Refuses a negative count, and a null pointer to one item or more.
void check_list(const void* items, lx_dim_t count, const char* name);

/// The member of an enum that counts from 0 to `last`.
template <class Enum>
Enum checked_enum(int64_t number, Enum last, const char* name) {
  const auto highest = static_cast<int64_t>(last);
  if (number < 0 || number > highest) {
    fail(Status::invalid_argument, name, " is ", number, ", but must be from 0 to ", highest);
  }
  return static_cast<Enum>(number);
}

lx_value to_value(const Scalar& scalar);

std::optional<MissingCode> to_missing(const lx_missing& given, DType dtype);
lx_missing from_missing(const std::optional<MissingCode>& missing);

}  // namespace lx::capi
