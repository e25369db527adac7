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

/// A list that may be left out, which is not the same as an empty one. Unlike std::optional, it
/// takes items in braces.
template <class List, class Item>
struct OptionalList : std::optional<List> {
  using std::optional<List>::optional;
  OptionalList() = default;
  OptionalList(std::optional<List> list) : std::optional<List>(std::move(list)) {}
  OptionalList(std::initializer_list<Item> items) : std::optional<List>(std::in_place) {
    for (const Item& item : items) (*this)->push_back(item);
  }
};

}  // namespace detail

/// An extent, an index, an axis or a count. It takes any integer type, but no float, and no size_t
/// that has wrapped round and would count from the end.
class Integer {
 public:
  template <class T, detail::IfInteger<T> = true>
  Integer(T value) : value_(static_cast<int64_t>(value)) {
    if (std::is_unsigned_v<T> && value_ < 0)
      throw Overflow(std::to_string(value) + " is more than 2^63 - 1");
  }
  operator int64_t() const { return value_; }

 private:
  int64_t value_;
};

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
inline bool can_hold(DType wide, DType narrow) {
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
  friend std::ostream& operator<<(std::ostream& out, Device device) {
    return out << (device.kind == LX_CPU ? "cpu" : "cuda:" + std::to_string(device.index));
  }
};

inline constexpr Device cpu{{LX_CPU, 0}};
constexpr Device cuda(int32_t index = 0) { return {{LX_CUDA, index}}; }

/// A number, or none. Like a literal in NumPy, it takes the dtype of the array that it meets.
class Scalar {
 public:
  Scalar() = default;
  Scalar(std::nullopt_t) {}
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
  Dims(std::initializer_list<Integer> items) : vector(items.begin(), items.end()) {}
  template <class T, detail::IfInteger<T> = true>
  Dims(T only) : Dims({Integer(only)}) {}
  template <class T, detail::IfInteger<T> = true>
  Dims(const std::vector<T>& items) {
    for (const Integer each : items) push_back(each);
  }

  lx_dims to_c() const { return lx_dims_of(data(), static_cast<lx_dim_t>(size())); }

  friend std::ostream& operator<<(std::ostream& out, const Dims& dims) {
    std::string text;
    for (const int64_t each : dims) text += (text.empty() ? "" : ", ") + std::to_string(each);
    return out << '(' + text + ')';
  }
};

using OptionalDims = detail::OptionalList<Dims, Integer>;

/// Python's start:stop:step, each of which may be left out.
struct Range {
  std::optional<Integer> start{};
  std::optional<Integer> stop{};
  std::optional<Integer> step{};

  lx_range to_c() const {
    return {start.value_or(LX_NONE), stop.value_or(LX_NONE), step.value_or(LX_NONE)};
  }
};

/// An index, a Range, or one of the constants below.
class Subscript {
 public:
  constexpr explicit Subscript(lx_subscript subscript) : subscript_(subscript) {}
  Subscript(const Range& range) : subscript_{LX_SUBSCRIPT_RANGE, range.to_c()} {}
  template <class T, detail::IfInteger<T> = true>
  Subscript(T index) : subscript_{LX_SUBSCRIPT_INDEX, Range{index}.to_c()} {}

  lx_subscript to_c() const { return subscript_; }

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

  lx_missing to_c() const { return {code.value(), logical}; }
};

}  // namespace v1
}  // namespace lx

#endif
