// The integer functions whose plain loops do not vectorize: powers, and divisions and shifts by one
// number throughout a run. Each gives exactly what math/functions.h does, so it may take as much of
// a run as suits it, and leave the rest to the plain loop.

// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_INTEGER_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_INTEGER_FUNCTIONS_INL_H
#undef LX_CPU_KERNELS_INTEGER_FUNCTIONS_INL_H
#else
#define LX_CPU_KERNELS_INTEGER_FUNCTIONS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <concepts>
#include <limits>

#include "array/integers.h"
#include "math/functions.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE::integers {

/// For any other function, or a target without vectors.
template <MapOp op, class... Arguments>
HWY_INLINE int64_t compute_some(MapFunction<op> /*function*/, const Arguments&... /*arguments*/) {
  return 0;
}

#if HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;

/// Arithmetic wraps, so lanes are unsigned whatever T is.
template <class T>
using Tag = hn::ScalableTag<Bits<T>>;

template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
inline constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(Tag<T>()));

template <class T>
HWY_INLINE Vector<T> all(T value) {
  return hn::Set(Tag<T>(), static_cast<Bits<T>>(value));
}

template <class T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(Tag<T>(), reinterpret_cast<const Bits<T>*>(from));
}

template <class T>
HWY_INLINE void store(Vector<T> values, T* to) {
  hn::StoreU(values, Tag<T>(), reinterpret_cast<Bits<T>*>(to));
}

/// The same bits in lanes of another type.
template <class T, class V>
HWY_INLINE auto as(V vector) {
  return hn::BitCast(hn::ScalableTag<T>(), vector);
}

/// The two halves of a product. Processors multiply no bytes, so the even and the odd ones take
/// turns in wider lanes.
template <class V>
HWY_INLINE V low_product(V a, V b) {
  if constexpr (sizeof(hn::TFromV<V>) == 1) {
    const auto x = as<uint16_t>(a);
    const auto y = as<uint16_t>(b);
    const auto odd = (x & all<uint16_t>(0xff00)) * hn::ShiftRight<8>(y);
    return as<uint8_t>(odd | ((x * y) & all<uint16_t>(0xff)));
  } else {
    return a * b;
  }
}

/// All lanes of `b` are equal.
template <class V>
HWY_INLINE V high_product(V a, V b) {
  constexpr size_t bytes = sizeof(hn::TFromV<V>);
  if constexpr (bytes == 1) {
    const auto x = as<uint16_t>(a);
    const auto y = hn::ShiftRight<8>(as<uint16_t>(b));
    const auto odd = (hn::ShiftRight<8>(x) * y) & all<uint16_t>(0xff00);
    return as<uint8_t>(odd | hn::ShiftRight<8>((x & all<uint16_t>(0xff)) * y));
  } else if constexpr (bytes == 2) {
    return hn::MulHigh(a, b);
  } else if constexpr (bytes == 4) {
    const auto odd = hn::MulEven(as<uint32_t>(hn::ShiftRight<32>(as<uint64_t>(a))), b);
    return hn::OddEven(as<uint32_t>(odd), as<uint32_t>(hn::ShiftRight<32>(hn::MulEven(a, b))));
  } else {
    const auto of_low_halves = [](V x, V y) HWY_ATTR {
      return hn::MulEven(as<uint32_t>(x), as<uint32_t>(y));
    };
    const V a_high = hn::ShiftRight<32>(a);
    const V b_high = hn::ShiftRight<32>(b);
    const V middle = of_low_halves(a_high, b) + hn::ShiftRight<32>(of_low_halves(a, b));
    const V carry = of_low_halves(a, b_high) + (middle & all<uint64_t>(0xffffffff));
    return of_low_halves(a_high, b_high) + hn::ShiftRight<32>(middle) + hn::ShiftRight<32>(carry);
  }
}

/// Any but 0, as a multiplier and two shifts: Granlund and Montgomery, "Division by invariant
/// integers using multiplication", figure 4.1.
template <class T>
class Divisor {
 public:
  HWY_INLINE explicit Divisor(T divisor) : is_negative_(functions::is_negative(divisor)) {
    using Wide = std::conditional_t<sizeof(T) == 8, uint128, uint64_t>;
    const auto size = static_cast<Bits<T>>(is_negative_ ? functions::negated(divisor) : divisor);
    const auto bits = static_cast<int>(std::bit_width(uint64_t{size} - 1));
    multiplier_ = static_cast<T>((((Wide{1} << bits) - size) << 8 * sizeof(T)) / size + 1);
    first_shift_ = std::min(bits, 1);
    second_shift_ = bits - first_shift_;
  }

  /// Rounds down. For a negative n, that is ~(~n / d); and n / -d is -n / d, where -n is ~(n - 1).
  HWY_INLINE Vector<T> quotient(Vector<T> dividend) const {
    if constexpr (std::is_signed_v<T>) {
      const Vector<T> flips = all<T>(is_negative_ ? -1 : 0);
      const auto is_below = as<T>(dividend) < as<T>(all<T>(is_negative_));
      const Vector<T> signs = as<Bits<T>>(hn::VecFromMask(hn::ScalableTag<T>(), is_below));
      return of_magnitude((dividend + flips) ^ signs) ^ signs ^ flips;
    } else {
      return of_magnitude(dividend);
    }
  }

 private:
  HWY_INLINE Vector<T> of_magnitude(Vector<T> size) const {
    const Vector<T> high = high_product(size, all(multiplier_));
    return hn::ShiftRightSame(high + hn::ShiftRightSame(size - high, first_shift_), second_shift_);
  }

  bool is_negative_;
  T multiplier_;
  int first_shift_;
  int second_shift_;
};

/// The elements that are tested together for being constant.
template <class T>
inline constexpr int64_t group = 2 * lanes<T>;

template <class T>
HWY_INLINE bool is_group_of(T value, const T* values) {
  const Vector<T> wanted = all(value);
  const auto are_equal = hn::And(load(values) == wanted, load(values + lanes<T>) == wanted);
  return HWY_LIKELY(hn::AllTrue(Tag<T>(), are_equal));
}

template <class T>
HWY_INLINE bool starts_constant(const T* values, int64_t count) {
  return count >= group<T> && is_group_of(*values, values);
}

/// Applies a function to `a` for as long as `b`, which starts constant, stays so.
template <class T, class Function>
HWY_INLINE int64_t while_constant(int64_t count, T* results, const T* a, const T* b,
                                  const Function& function) {
  const T first = *b;
  int64_t i = 0;
  // Testing last lets the compiler move the function's constants out of the loop.
  do {
    store(function(load(a + i)), results + i);
    store(function(load(a + i + lanes<T>)), results + i + lanes<T>);
    i += group<T>;
  } while (i + group<T> <= count && is_group_of(first, b + i));
  return i;
}

/// Each computes the start of a run, and gives its length.
template <MapOp op, std::integral T>
  requires(op == MapOp::floor_divide || op == MapOp::remainder)
HWY_INLINE int64_t compute_some(MapFunction<op> /*function*/, int64_t count, T* results, const T* a,
                                const T* b) {
  if (!starts_constant(b, count) || *b == 0) return 0;
  const Divisor<T> divisor(*b);
  const Vector<T> divisors = all(*b);
  return while_constant(count, results, a, b, [&](Vector<T> x) HWY_ATTR {
    const Vector<T> quotient = divisor.quotient(x);
    return op == MapOp::remainder ? x - low_product(quotient, divisors) : quotient;
  });
}

/// Wider lanes can each be shifted by a count of their own.
template <MapOp op, std::integral T>
  requires((op == MapOp::left_shift || op == MapOp::right_shift) && sizeof(T) <= 2)
HWY_INLINE int64_t compute_some(MapFunction<op> /*function*/, int64_t count, T* results, const T* a,
                                const T* b) {
  if (!starts_constant(b, count) || static_cast<Bits<T>>(*b) >= 8 * sizeof(T)) return 0;
  const int bits = static_cast<Bits<T>>(*b);
  return while_constant(count, results, a, b, [&](Vector<T> x) HWY_ATTR {
    return op == MapOp::left_shift ? hn::ShiftLeftSame(x, bits)
                                   : as<Bits<T>>(hn::ShiftRightSame(as<T>(x), bits));
  });
}

/// By squaring, up to the first negative exponent.
template <std::integral T>
HWY_INLINE int64_t compute_some(MapFunction<MapOp::pow> /*function*/, int64_t count, T* results,
                                const T* bases, const T* exponents) {
  const Tag<T> d;
  const Vector<T> one = all<T>(1);
  const Vector<T> sign = all(std::numeric_limits<T>::min());
  int64_t i = 0;
  for (; i + lanes<T> <= count; i += lanes<T>) {
    Vector<T> bits = load(exponents + i);
    if (!hn::AllTrue(d, (bits & sign) == hn::Zero(d))) break;
    Vector<T> square = load(bases + i);
    Vector<T> product = hn::IfThenElse(hn::TestBit(bits, one), square, one);
    while (!hn::AllTrue(d, (bits = hn::ShiftRight<1>(bits)) == hn::Zero(d))) {
      square = low_product(square, square);
      product = hn::IfThenElse(hn::TestBit(bits, one), low_product(product, square), product);
    }
    store(product, results + i);
  }
  return i;
}

#endif

}  // namespace lx::cpu::HWY_NAMESPACE::integers
HWY_AFTER_NAMESPACE();

#endif
