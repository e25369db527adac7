// The arguments that hold no array: numbers, lists of integers, subscripts and devices.
#ifndef LONGAXIS_VALUES_HPP
#define LONGAXIS_VALUES_HPP

#include <cstdint>
#include <initializer_list>
#include <longaxis/dtypes.hpp>
#include <longaxis/error.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace lx {
inline namespace v1 {
namespace detail {

template <class T>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<T>, bool>;
template <class T>
using IfInteger = std::enable_if_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, bool>;

/// A size_t that has wrapped round must not become an index from the end.
template <class Integer>
int64_t to_dim(Integer value) {
  if constexpr (std::is_unsigned_v<Integer>) {
    if (uint64_t{value} > uint64_t{INT64_MAX})
      throw Overflow(std::to_string(value) + " is more than 2^63 - 1");
  }
  return static_cast<int64_t>(value);
}

/// An int64_t from any integer, so that a list in braces may mix their types.
struct Dim {
  template <class Integer, IfInteger<Integer> = true>
  Dim(Integer given) : value(to_dim(given)) {}
  operator int64_t() const { return value; }
  int64_t value;
};

}  // namespace detail

inline std::string name_of(DType dtype) {
  const char* name = nullptr;
  check(lx_dtype_describe(static_cast<lx_dtype>(dtype), &name, nullptr));
  return name;
}

inline int64_t item_bytes(DType dtype) {
  return detail::result_of<int64_t>(lx_dtype_describe, static_cast<lx_dtype>(dtype), nullptr);
}

inline std::ostream& operator<<(std::ostream& out, DType dtype) { return out << name_of(dtype); }

/// Whether every value of one dtype is also one of the other.
inline bool holds_all(DType wide, DType narrow) {
  const Kind kind = kind_of(wide);
  if (wide == narrow || narrow == bool_) return true;
  return item_bytes(wide) > item_bytes(narrow) &&
         (kind == kind_of(narrow) || kind == Kind::floating ||
          kind_of(narrow) == Kind::unsigned_integer);
}

/// The dtype whose elements are of a C++ type.
template <class T>
constexpr DType dtype_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "no dtype has such elements");
  if (std::is_same_v<T, bool>) return bool_;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? float32 : float64;
  if (std::is_signed_v<T>)
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
}

enum class Order : lx_order { row_major = LX_ROW_MAJOR, column_major = LX_COLUMN_MAJOR };

struct Device : lx_device {
  friend bool operator==(Device a, Device b) { return a.kind == b.kind && a.index == b.index; }
  friend bool operator!=(Device a, Device b) { return !(a == b); }
};

inline constexpr Device cpu{{LX_CPU, 0}};
constexpr Device cuda(int32_t index = 0) { return {{LX_CUDA, index}}; }

/// A number, or none. Like a literal in NumPy, it takes the dtype of the array that it meets.
class Scalar {
 public:
  Scalar() = default;
  explicit Scalar(lx_value value) : value_(value) {}

  template <class T, detail::IfNumber<T> = true>
  Scalar(T number) {
    if constexpr (std::is_same_v<T, bool>) {
      value_ = lx_bool(number);
    } else if constexpr (std::is_floating_point_v<T>) {
      value_ = lx_float(static_cast<double>(number));
    } else if constexpr (std::is_unsigned_v<T>) {
      value_ = lx_uint(number);
    } else {
      value_ = lx_int(number);
    }
  }

  bool has_value() const { return value_.kind != LX_KIND_NONE; }
  lx_value value() const { return value_; }

 private:
  lx_value value_ = lx_none();
};

/// A shape, a list of axes, or the index of an element. One integer is a list of one.
class Dims : public std::vector<int64_t> {
 public:
  Dims() = default;
  Dims(std::initializer_list<detail::Dim> items) : vector(items.begin(), items.end()) {}
  Dims(std::vector<int64_t> items) : vector(std::move(items)) {}
  template <class Integer, detail::IfInteger<Integer> = true>
  Dims(Integer only) : vector{detail::to_dim(only)} {}

  lx_dims c() const { return lx_dims_of(data(), static_cast<lx_dim_t>(size())); }

  friend std::ostream& operator<<(std::ostream& out, const Dims& dims) {
    std::string text;
    for (const int64_t each : dims) text += (text.empty() ? "" : ", ") + std::to_string(each);
    return out << '(' + text + ')';
  }
};

/// Dims that may be left out, which is not the same as an empty list.
class OptionalDims {
 public:
  OptionalDims() = default;
  OptionalDims(std::nullopt_t) {}
  OptionalDims(std::initializer_list<detail::Dim> items) : dims_(std::in_place, items) {}
  OptionalDims(std::vector<int64_t> items) : dims_(std::move(items)) {}
  template <class Integer, detail::IfInteger<Integer> = true>
  OptionalDims(Integer only) : dims_(only) {}

  lx_dims c() const { return dims_ ? dims_->c() : lx_dims_of(nullptr, LX_NONE); }

 private:
  std::optional<Dims> dims_;
};

/// Python's start:stop:step, each of which may be left out.
struct Range {
  std::optional<detail::Dim> start{};
  std::optional<detail::Dim> stop{};
  std::optional<detail::Dim> step{};

  lx_range c() const {
    return {start.value_or(LX_NONE), stop.value_or(LX_NONE), step.value_or(LX_NONE)};
  }
};

/// An index, a Range, or one of the constants below.
class Subscript {
 public:
  constexpr explicit Subscript(lx_subscript subscript) : subscript_(subscript) {}
  Subscript(const Range& range) : subscript_{LX_SUBSCRIPT_RANGE, range.c()} {}
  template <class Integer, detail::IfInteger<Integer> = true>
  Subscript(Integer index) : subscript_{LX_SUBSCRIPT_INDEX, Range{index}.c()} {}

  lx_subscript c() const { return subscript_; }

 private:
  lx_subscript subscript_;
};

/// Python's `:`, `None` and `...`.
inline constexpr Subscript whole{{LX_SUBSCRIPT_RANGE, {LX_NONE, LX_NONE, LX_NONE}}};
inline constexpr Subscript new_axis{{LX_SUBSCRIPT_NEW_AXIS, {LX_NONE, LX_NONE, LX_NONE}}};
inline constexpr Subscript ellipsis{{LX_SUBSCRIPT_ELLIPSIS, {LX_NONE, LX_NONE, LX_NONE}}};

/// The code that stands for a missing value in an integer array, if it has one.
struct Missing {
  Scalar code{};
  /// Whether the other elements are truth values.
  bool logical = false;

  lx_missing c() const { return {code.value(), logical}; }
};

}  // namespace v1
}  // namespace lx

#endif
