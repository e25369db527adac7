// What can be asked of a dtype. dtypes.toml declares them, and array/dtypes.h is made from it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "array/dtypes.h"

namespace lx {

constexpr const DTypeFacts& facts(DType dtype) { return dtype_facts[static_cast<int32_t>(dtype)]; }
constexpr int64_t item_bytes(DType dtype) { return facts(dtype).bytes; }
constexpr Kind kind_of(DType dtype) { return facts(dtype).kind; }
constexpr bool is_float(DType dtype) { return kind_of(dtype) == Kind::floating; }
constexpr bool is_integer(DType dtype) { return dtype != DType::boolean && !is_float(dtype); }
constexpr bool is_half(DType dtype) { return is_float(dtype) && item_bytes(dtype) == 2; }

/// The gap between 1 and the next value.
constexpr double epsilon_of(DType dtype) {
  return 1 / static_cast<double>(int64_t{1} << facts(dtype).fraction_bits);
}

/// float32 for half precision, and otherwise the dtype itself.
constexpr DType unhalved(DType dtype) { return is_half(dtype) ? DType::float32 : dtype; }

inline std::string to_text(DType dtype) { return facts(dtype).name; }

/// The dtype of a kind and width, if there is one. For 2-byte floats it is float16.
std::optional<DType> find_dtype(Kind kind, int64_t bytes);

/// NumPy's promotion, except that int64 with uint64 is refused.
DType promote(DType a, DType b);

template <class T>
consteval DType dtype_of() {
  return *std::ranges::find_if(all_dtypes, [](DType dtype) {
    return with_type(dtype, []<class Element>(Element) { return std::same_as<Element, T>; });
  });
}

/// Calls `visit` with the unsigned integer of the dtype's width, for code that only moves elements.
template <class Visitor>
constexpr decltype(auto) with_bits(DType dtype, Visitor&& visit) {
  return with_type(dtype, [&]<class T>(T) -> decltype(auto) { return visit(Bits<T>{}); });
}

constexpr DType bits_dtype(DType dtype) {
  return with_bits(dtype, []<class K>(K) { return dtype_of<K>(); });
}

/// `cast`, for dtypes that are known only at run time. Going through the widest type of a kind
/// changes no value, and makes this 39 conversions instead of 169.
constexpr uint64_t convert_bits(uint64_t bits, DType from, DType to) {
  if (from == to) return bits;
  const auto narrowed = [to](auto wide) {
    return with_type(to, [&]<class T>(T) { return to_bits(cast<T>(wide)); });
  };
  bool is_real = false;
  const uint64_t wide = with_type(from, [&]<class T>(T) {
    is_real = Floating<T>;
    return to_bits(cast<std::conditional_t<Floating<T>, double, int64_t>>(from_bits<T>(bits)));
  });
  if (is_real) return narrowed(from_bits<double>(wide));
  return from == DType::uint64 ? narrowed(wide) : narrowed(from_bits<int64_t>(wide));
}

}  // namespace lx
