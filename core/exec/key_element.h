#pragma once

#include "exec/ranking.h"

namespace lx {

/// An element that has the key: +0 for the zeros, and one NaN for all. It is unspecified for the
/// key of missing elements.
template <bool floats, std::unsigned_integral K>
constexpr K element_with_key(const Ranking& ranking, K key) {
  constexpr K negative_zero = K{1} << (std::numeric_limits<K>::digits - 1);
  K bits = 0;
  ranking.recover<floats>(key, bits);
  // The keys above that of the missing value have moved down by one.
  if (ranking.has_missing() && ranking.key<floats>(bits) != key)
    ranking.recover<floats>(static_cast<K>(key + 1), bits);
  return floats && bits == negative_zero ? 0 : bits;
}

}  // namespace lx
