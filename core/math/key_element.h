#pragma once

#include "math/key_codec.h"

namespace lx {

/// An element that has the key: +0 for the zeros, and one NaN for all. It is unspecified for the
/// key of missing elements.
template <bool floats, std::unsigned_integral K>
constexpr K element_with_key(const KeyCodec& codec, K key) {
  constexpr K negative_zero = K{1} << (std::numeric_limits<K>::digits - 1);
  K bits = 0;
  codec.recover<floats>(key, bits);
  // The keys above that of the missing value have moved down by one.
  if (codec.has_missing() && codec.key<floats>(bits) != key)
    codec.recover<floats>(static_cast<K>(key + 1), bits);
  return floats && bits == negative_zero ? 0 : bits;
}

}  // namespace lx
