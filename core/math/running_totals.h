// How each back end keeps regrouped running sums in range.
#pragma once

namespace lx {

/// No array is long enough for a sum of smaller terms to overflow.
inline constexpr double huge_term = 0x1p960;

}  // namespace lx
