#include "array/scalar.h"

#include <array>
#include <charconv>
#include <cmath>

namespace lx {

static_assert(std::endian::native == std::endian::little, "an element is the low bytes of a word");

Scalar Scalar::of_bits(uint64_t bits, DType dtype) {
  return with_type(dtype, [&]<class T>(T) {
    const auto value = widen(from_bits<T>(bits));
    if constexpr (std::same_as<T, Bool>) {
      return Scalar(value != 0);
    } else if constexpr (Floating<T>) {
      return Scalar(double{value});
    } else if constexpr (std::same_as<T, uint64_t>) {
      return Scalar(value);
    } else {
      return Scalar(int64_t{value});
    }
  });
}

DType Scalar::dtype() const {
  if (std::holds_alternative<bool>(value_)) return DType::boolean;
  if (std::holds_alternative<double>(value_)) return DType::float64;
  return fits(DType::int64) ? DType::int64 : DType::uint64;
}

double Scalar::real() const {
  return std::visit([](auto value) { return static_cast<double>(value); }, value_);
}

std::optional<int128> Scalar::whole() const {
  const double* real = std::get_if<double>(&value_);
  if (real && !(std::trunc(*real) == *real && std::abs(*real) <= 0x1p64)) return std::nullopt;
  return std::visit([](auto value) { return static_cast<int128>(value); }, value_);
}

bool Scalar::fits(DType dtype) const {
  if (!is_integer(dtype)) return true;
  const auto value = whole();
  return value && integer_limits(dtype).hold(*value);
}

uint64_t Scalar::bits(DType dtype, const char* name) const {
  if (!fits(dtype)) fail(Status::overflow, name, " is ", *this, ", which ", dtype, " cannot hold");
  return with_type(dtype, [&]<class T>(T) {
    const T element = std::visit([](auto value) { return cast<T>(value); }, value_);
    return to_bits(element);
  });
}

std::string to_text(const Scalar& scalar) {
  return std::visit(
      []<class T>(T value) -> std::string {
        if constexpr (std::same_as<T, bool>) {
          return value ? "true" : "false";
        } else {
          std::array<char, 32> digits{};
          return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
        }
      },
      scalar.value());
}

IntegerLimits integer_limits(DType dtype) {
  const int128 values = int128{1} << (8 * item_bytes(dtype));
  if (kind_of(dtype) == Kind::signed_integer) return {-values / 2, values / 2 - 1};
  return {0, values - 1};
}

}  // namespace lx
