// What the generated entry points are made of.
#pragma once

#include <longaxis.h>

#include <array>
#include <optional>
#include <span>

#include "options.h"
#include "values.h"

namespace lx::capi {

struct Parameter {
  const char* name;
  std::optional<lx_value> by_default;
};

/// One value for each of an operator's parameters.
class Arguments {
 public:
  Arguments(std::span<const Parameter> parameters, const lx_value* values)
      : parameters_(parameters), values_(values) {}

  template <class T>
  T get(size_t position) const {
    T value = get_from_any_device<T>(position);
    check_device(value, parameters_[position].name);
    return value;
  }

  template <class T>
  T get_from_any_device(size_t position) const {
    return from_value<T>(values_[position], parameters_[position].name);
  }

  template <class T>
  std::optional<T> get_optional(size_t position) const {
    if (is_none(values_[position])) return std::nullopt;
    return get<T>(position);
  }

  template <class Choice>
  Choice get_choice(size_t position, Choice last) const {
    return checked_enum(get<int64_t>(position), last, parameters_[position].name);
  }

 private:
  /// Refuses an array that is on another device than the first one was.
  void check_device(const Array& x, const char* name) const;

  template <class T>
  void check_device(const T& value, const char* name) const {
    if constexpr (std::same_as<T, std::vector<Array>>) {
      for (const Array& x : value) check_device(x, name);
    } else if constexpr (std::same_as<T, Operand> || std::same_as<T, Positions>) {
      if (const auto* x = std::get_if<Array>(&value)) check_device(*x, name);
    }
  }

  mutable const char* first_array_ = nullptr;
  mutable Device device_;
  std::span<const Parameter> parameters_;
  const lx_value* values_;
};

/// Where each result's handle goes, or the list of them all. Null is for what is not wanted.
using EachResult = std::span<lx_array* const>;
using ListResult = lx_arrays*;
using Results = std::variant<EachResult, ListResult>;

struct Operator {
  const char* name;
  const char* signature;
  const char* doc;
  std::span<const Parameter> parameters;
  int64_t result_count;  // LX_NONE for a list
  void (*run)(const Arguments& given, Results results);
};

/// In order of name.
std::span<const Operator* const> operator_table();

/// Gives the caller all of the handles, or none.
void hand_over(std::span<const Array> arrays, Results results);
inline void hand_over(const Array& array, Results results) { hand_over({&array, 1}, results); }

}  // namespace lx::capi
