#pragma once

#include <cstdint>
#include <optional>

#include "array/array.h"

namespace lx {

/// Float edges that are so nearly even that arithmetic finds the closest to any element.
struct EvenSpacing {
  double low;
  double high;
  double bins_per_unit;
  int32_t bins;

  template <std::floating_point T>
  constexpr int32_t closest_edge(T x) const {
    const T place = (x - static_cast<T>(low)) * static_cast<T>(bins_per_unit) + T{0.5};
    const T capped = place < static_cast<T>(bins) ? place : static_cast<T>(bins);  // NaN too
    return static_cast<int32_t>(capped > 0 ? capped : 0);
  }

  /// One of the two bins beside the closest edge. It is -1 or `bins` for what falls in none.
  template <std::floating_point T>
  constexpr int32_t bin_beside(int32_t closest, T edge, T x) const {
    return closest - (int32_t{x < edge} | int32_t{x == static_cast<T>(high)});
  }
};

/// Which bin of a histogram an element falls in, if any.
struct Bins {
  /// Without edges, an integer's bin is how far it is above this, modulo 2^64.
  int64_t lowest = 0;
  /// A contiguous vector that never falls, in whose dtype the elements are compared. A bin runs
  /// from its edge up to the next, which only the last bin includes.
  std::optional<Array> edges = std::nullopt;
  std::optional<EvenSpacing> spacing = std::nullopt;
};

}  // namespace lx
