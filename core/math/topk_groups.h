#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "array/integers.h"

namespace lx {

/// The k best elements of a line lie in the k groups with the best leaders, since an element of any
/// other group loses to each of those. This is the size of group, a power of two, that balances the
/// number of leaders against the elements in the chosen groups, or 0 if little would be ruled out.
inline int64_t topk_group_size(int64_t length, int64_t k) {
  const int64_t most_groups = std::max<int64_t>(saturating_product(k, 32), 1 << 16);
  const auto balanced = static_cast<int64_t>(std::sqrt(length / k));
  const int64_t least = std::max({int64_t{16}, balanced, ceil_div(length, most_groups)});
  const auto size = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(least)));
  return k <= length / size / 4 ? size : 0;
}

}  // namespace lx
