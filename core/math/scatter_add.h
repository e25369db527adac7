// The additions that a scatter does, for any back end.
#pragma once

#include <concepts>
#include <limits>

#include "math/functions.h"

namespace lx {

struct SaturatingAdd {
  template <std::integral T>
  constexpr T operator()(T a, T b) const {
    const T sum = functions::evaluate(MapOp::add, a, b);
    if (b > 0) return sum < a ? std::numeric_limits<T>::max() : sum;
    return sum > a ? std::numeric_limits<T>::min() : sum;
  }
};

/// Calls `visit(T{}, Add{})`.
template <class Visitor>
auto with_addition(DType dtype, bool saturate, const Visitor& visit) {
  return with_type(dtype, [&]<class T>(T) {
    if constexpr (std::integral<T>) {
      if (saturate) return visit(T{}, SaturatingAdd{});
    }
    return visit(Unsigned<T>{}, MapFunction<MapOp::add>{});
  });
}

}  // namespace lx
