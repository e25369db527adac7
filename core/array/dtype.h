#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "array/element.h"

namespace lx {

enum class DType : int32_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

/// In the order in which values may be stored without being asked to convert.
enum class Kind : uint8_t { boolean, unsigned_integer, signed_integer, floating };

struct DTypeFacts {
  const char* name;
  Kind kind;
  int64_t bytes;
};

inline constexpr DTypeFacts dtype_facts[] = {
    {"bool", Kind::boolean, 1},
    {"int8", Kind::signed_integer, 1},
    {"int16", Kind::signed_integer, 2},
    {"int32", Kind::signed_integer, 4},
    {"int64", Kind::signed_integer, 8},
    {"uint8", Kind::unsigned_integer, 1},
    {"uint16", Kind::unsigned_integer, 2},
    {"uint32", Kind::unsigned_integer, 4},
    {"uint64", Kind::unsigned_integer, 8},
    {"float16", Kind::floating, 2},
    {"bfloat16", Kind::floating, 2},
    {"float32", Kind::floating, 4},
    {"float64", Kind::floating, 8},
};

constexpr const DTypeFacts& facts(DType dtype) { return dtype_facts[static_cast<int32_t>(dtype)]; }
constexpr int64_t item_bytes(DType dtype) { return facts(dtype).bytes; }
constexpr Kind kind_of(DType dtype) { return facts(dtype).kind; }
constexpr bool is_float(DType dtype) { return kind_of(dtype) == Kind::floating; }
constexpr bool is_integer(DType dtype) { return dtype != DType::boolean && !is_float(dtype); }
constexpr bool is_half(DType dtype) { return is_float(dtype) && item_bytes(dtype) == 2; }

/// float32 for half precision, and otherwise the dtype itself.
constexpr DType unhalved(DType dtype) { return is_half(dtype) ? DType::float32 : dtype; }

inline std::string to_text(DType dtype) { return facts(dtype).name; }

/// The dtype of a kind and width, if there is one. For 2-byte floats it is float16.
std::optional<DType> find_dtype(Kind kind, int64_t bytes);

/// NumPy's promotion, except that int64 with uint64 is refused.
DType promote(DType a, DType b);

/// Calls `visit(T{})` with the dtype's element type.
template <class Visitor>
constexpr decltype(auto) with_type(DType dtype, Visitor&& visit) {
  // clang-format off
  switch (dtype) {
    case DType::boolean:  return visit(Bool{});
    case DType::int8:     return visit(int8_t{});
    case DType::int16:    return visit(int16_t{});
    case DType::int32:    return visit(int32_t{});
    case DType::int64:    return visit(int64_t{});
    case DType::uint8:    return visit(uint8_t{});
    case DType::uint16:   return visit(uint16_t{});
    case DType::uint32:   return visit(uint32_t{});
    case DType::uint64:   return visit(uint64_t{});
    case DType::float16:  return visit(Float16{});
    case DType::bfloat16: return visit(BFloat16{});
    case DType::float32:  return visit(float{});
    case DType::float64:  return visit(double{});
  }
  // clang-format on
  __builtin_unreachable();
}

template <class T>
consteval DType dtype_of() {
  auto dtype = DType::boolean;
  while (!with_type(dtype, []<class Element>(Element) { return std::same_as<Element, T>; })) {
    dtype = static_cast<DType>(static_cast<int32_t>(dtype) + 1);
  }
  return dtype;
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
