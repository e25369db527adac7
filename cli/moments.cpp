#include "moments.h"

#include <cmath>

#include "elements.h"

namespace lx::cli {

Moments Moments::of(const Array& lines) {
  const Scalar skip = skip_of(lines);
  // The library gives the deviation of narrow floats in their own precision.
  const Array precise = is_float(lines.dtype()) ? astype(lines, float64) : lines;
  const Dims shape = lines.shape();
  Moments found{
      .count = skip.has_value()
                   ? shape[1] - count_nonzero(is_missing(lines), {.axis = 1, .keepdims = true})
                   : full({shape[0], 1}, shape[1]),
      .min = lx::min(lines, {.axis = 1, .keepdims = true, .skip = skip}),
      .max = lx::max(lines, {.axis = 1, .keepdims = true, .skip = skip}),
      .mean = lx::mean(lines, {.axis = 1, .dtype = float64, .keepdims = true, .skip = skip}),
      .spread = lx::std(precise, {.axis = 1, .keepdims = true, .skip = skip}),
  };
  // Rounding could take the mean of equal elements away from them.
  clip(found.mean, {.min = found.min, .max = found.max, .out = found.mean});
  if (is_wide_integer(lines.dtype())) {
    const Array above = where(is_missing(lines), 0, excess(lines, found.min));
    found.mean_excess = sum(above, {.axis = 1, .keepdims = true}) / found.count;
  }
  return found;
}

/// Chan's formula, with each term under its root.
Moments merged(const Moments& a, const Moments& b) {
  const Array count = a.count + b.count;
  const Array share_a = a.count / count;
  const Array share_b = b.count / count;
  const auto unless_one_is_empty = [&](Array Moments::* field, const Array& both) {
    return where(a.count == 0, b.*field, where(b.count == 0, a.*field, both));
  };

  Moments all{.count = count,
              .min = unless_one_is_empty(&Moments::min, minimum(a.min, b.min)),
              .max = unless_one_is_empty(&Moments::max, maximum(a.max, b.max)),
              .mean = {},
              .spread = {}};
  Array half_gap = b.mean / 2 - a.mean / 2;  // the whole may overflow
  // This way equal means give that mean exactly.
  const Array mean =
      where(isfinite(half_gap), a.mean + half_gap * share_b + half_gap * share_b, a.mean + b.mean);
  all.mean = unless_one_is_empty(&Moments::mean, mean);
  if (is_wide_integer(a.min.dtype())) {
    const Array excess_a = a.mean_excess + excess(a.min, all.min);
    const Array excess_b = b.mean_excess + excess(b.min, all.min);
    all.mean_excess =
        unless_one_is_empty(&Moments::mean_excess, excess_a * share_a + excess_b * share_b);
    half_gap = (excess_b - excess_a) / 2;
  }
  const Array within = hypot(sqrt(share_a) * a.spread, sqrt(share_b) * b.spread);
  const Array between = 2 * sqrt(share_a * share_b) * half_gap;
  // hypot would turn the NaN of infinite elements into an infinity.
  all.spread =
      unless_one_is_empty(&Moments::spread, where(isfinite(mean), hypot(within, between), NAN));
  return all;
}

}  // namespace lx::cli
