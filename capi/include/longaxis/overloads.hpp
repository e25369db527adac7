// Subscripts, and C++'s operators, which work on each element. `/` is true division, and `%` has
// the divisor's sign.
#ifndef LONGAXIS_OVERLOADS_HPP
#define LONGAXIS_OVERLOADS_HPP

#include <longaxis/operators.hpp>

namespace lx {
inline namespace v1 {
namespace detail {

template <class A, class B>
using IfOperands =
    std::enable_if_t<(std::is_base_of_v<Array, A> || std::is_base_of_v<Array, B>) &&
                         std::is_convertible_v<A, Operand> && std::is_convertible_v<B, Operand>,
                     bool>;

/// A variable, or a temporary View.
template <class Target>
using IfWritable =
    std::enable_if_t<std::is_base_of_v<std::conditional_t<std::is_reference_v<Target>, Array, View>,
                                       std::remove_reference_t<Target>>,
                     bool>;

/// Gradients follow a result, so a variable takes that over from the array which it was written to.
template <class Target>
void follow(Target& target, const Array& result) {
  if constexpr (!std::is_const_v<Target>) {
    if (result.is_tracked()) static_cast<Array&>(target) = result;
  }
}

}  // namespace detail

template <class... Subscripts>
View Array::operator()(const Subscripts&... subscripts) const& {
  return slice(*this, {Subscript(subscripts)...});
}

template <class... Subscripts>
Array Array::operator()(const Subscripts&... subscripts) const&& {
  return (*this)(subscripts...);
}

inline View Array::operator[](const Subscript& subscript) const& { return (*this)(subscript); }
inline Array Array::operator[](const Subscript& subscript) const&& { return (*this)(subscript); }

inline void View::operator=(const Operand& values) && { assign(*this, {}, values); }

[[nodiscard]] inline Array arange(Scalar start, Scalar stop, Scalar step = 1) {
  return arange(start, ArangeOptions{stop, step});
}

#define LX_BINARY(sign, function)                              \
  template <class A, class B, detail::IfOperands<A, B> = true> \
  [[nodiscard]] Array operator sign(const A& a, const B& b) {  \
    return function(a, b);                                     \
  }

#define LX_BINARY_AND_IN_PLACE(sign, function)                     \
  LX_BINARY(sign, function)                                        \
  template <class Target, detail::IfWritable<Target> = true>       \
  Target operator sign##=(Target&& target, const Operand& other) { \
    detail::follow(target, function(target, other, {target}));     \
    return std::forward<Target>(target);                           \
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

[[nodiscard]] inline Array operator+(const Array& x) { return positive(x); }
[[nodiscard]] inline Array operator-(const Array& x) { return negative(x); }
[[nodiscard]] inline Array operator~(const Array& x) { return bitwise_invert(x); }
[[nodiscard]] inline Array operator!(const Array& x) { return logical_not(x); }

}  // namespace v1
}  // namespace lx

#endif
