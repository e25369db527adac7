// C++'s operators, which work on each element. `/` is true division, and `%` has the divisor's
// sign.
#ifndef LONGAXIS_OVERLOADS_HPP
#define LONGAXIS_OVERLOADS_HPP

#include <longaxis/operators.hpp>

namespace lx {
inline namespace v1 {
namespace detail {

template <class A, class B>
using IfOperands =
    std::enable_if_t<(std::is_same_v<A, Array> || std::is_same_v<B, Array>) &&
                         std::is_convertible_v<A, Operand> && std::is_convertible_v<B, Operand>,
                     bool>;

}  // namespace detail

inline Array Array::view(const std::vector<Subscript>& subscripts) const {
  return slice(*this, subscripts);
}

inline void Array::operator=(const Operand& values) && { assign(*this, {}, values); }

#define LX_BINARY(sign, function)                              \
  template <class A, class B, detail::IfOperands<A, B> = true> \
  Array operator sign(const A& a, const B& b) {                \
    return function(a, b);                                     \
  }

#define LX_BINARY_AND_IN_PLACE(sign, function)                              \
  LX_BINARY(sign, function)                                                 \
  inline void operator sign##=(const Array& target, const Operand& other) { \
    function(target, other, {target});                                      \
  }

LX_BINARY_AND_IN_PLACE(+, add)
LX_BINARY_AND_IN_PLACE(-, subtract)
LX_BINARY_AND_IN_PLACE(*, multiply)
LX_BINARY_AND_IN_PLACE(/, divide)
LX_BINARY_AND_IN_PLACE(%, remainder)
LX_BINARY_AND_IN_PLACE(&, bitwise_and)
LX_BINARY_AND_IN_PLACE(|, bitwise_or)
LX_BINARY_AND_IN_PLACE(^, bitwise_xor)
LX_BINARY_AND_IN_PLACE(<<, bitwise_left_shift)
LX_BINARY_AND_IN_PLACE(>>, bitwise_right_shift)
LX_BINARY(==, equal)
LX_BINARY(!=, not_equal)
LX_BINARY(<, less)
LX_BINARY(<=, less_equal)
LX_BINARY(>, greater)
LX_BINARY(>=, greater_equal)

#undef LX_BINARY_AND_IN_PLACE
#undef LX_BINARY

inline Array operator+(const Array& x) { return positive(x); }
inline Array operator-(const Array& x) { return negative(x); }
inline Array operator~(const Array& x) { return bitwise_invert(x); }
inline Array operator!(const Array& x) { return logical_not(x); }

}  // namespace v1
}  // namespace lx

#endif
