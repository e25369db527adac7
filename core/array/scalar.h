#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "array/dtype.h"
#include "array/integers.h"

namespace lx {

/// A number from the host language, kept whole.
class Scalar {
 public:
  using Value = std::variant<bool, int64_t, uint64_t, double>;

  explicit Scalar(Value value) : value_(value) {}
  static Scalar of_bits(uint64_t bits, DType dtype);

  const Value& value() const { return value_; }
  /// bool, int64, float64, or uint64 for what int64 cannot hold.
  DType dtype() const;
  double real() const;
  /// The value, if it is a whole number of at most 2^64 in magnitude.
  std::optional<int128> whole() const;

  bool fits(DType dtype) const;
  /// The element that stores it, in the low bytes. `name` is for the error if it does not fit.
  uint64_t bits(DType dtype, const char* name) const;

 private:
  Value value_;
};

std::string to_text(const Scalar& scalar);

struct IntegerLimits {
  int128 lowest;
  int128 highest;
  bool hold(int128 value) const { return lowest <= value && value <= highest; }
};

IntegerLimits integer_limits(DType dtype);

}  // namespace lx
