#include "rank_search.h"

#include <cmath>

namespace lx::cli {
namespace {

/// A bracket reaches this many standard errors to each side, and so misses once in 10^9 times.
constexpr double standard_errors = 6;
/// What is kept is meant to fill this share of its room.
constexpr double planned_fill = 0.5;

Array count_along_rows(const Array& mask) {
  return count_nonzero(mask, {.axis = 1, .keepdims = true});
}

}  // namespace

/// A sample of s elements narrows a line by a factor of standard_errors / sqrt(s).
int64_t RankSearch::sample_size(int64_t length, int narrowings) {
  constexpr double least = 256;
  const double room = static_cast<double>(length) * standard_errors / planned_fill;
  const double size =
      narrowings == 1 ? std::cbrt(room * room) : std::sqrt(room * standard_errors / planned_fill);
  return static_cast<int64_t>(std::max(size * 1.05, least));
}

RankSearch::RankSearch(Array ranks, Moments moments, const Sample& sample)
    : ranks_(std::move(ranks)),
      moments_(std::move(moments)),
      lines_(ranks_.shape()[0]),
      capacity_(sample.values.shape()[1]),
      found_(broadcast_to(moments_.min, ranks_.shape())),
      is_found_((moments_.count == 0) | (moments_.min == moments_.max)),
      low_(moments_.min),
      high_(moments_.max),
      kept_{empty_like(sample.values), {}} {
  aim(sample, zeros_like(moments_.count), moments_.count);
}

void RankSearch::aim(const Sample& sample, const Array& first, const Array& population) {
  const Array places = (ranks_ - first) / maximum(population, 1) * sample.sizes;
  const Array margin = standard_errors / 2 * sqrt(sample.sizes) + 1;
  const Array before = maximum(astype(floor(places(whole, Range{0, 1}) - margin), int64), -1);
  const Array after =
      minimum(astype(ceil(places(whole, Range{1, 2}) + margin), int64), sample.sizes);
  const auto sampled_at = [&](const Array& place) {
    return take_along_axis(sample.values, clip(place, {.min = 0, .max = capacity_ - 1}));
  };
  low_ = where(before < 0, low_, sampled_at(before));
  high_ = where(is_found_, low_, where(after == sample.sizes, high_, sampled_at(after)));

  const Array expected = (after - before) / (sample.sizes + 1) * population;
  rate_ = ravel(planned_fill * static_cast<double>(capacity_) / maximum(expected, 1));
  const auto none = [&] { return zeros_like(first); };
  tally_ = {none(), none(), none(), none()};
  kept_.sizes = none();
  assign(kept_.values, {}, moments_.max);
}

void RankSearch::add(const Array& part) {
  const Array up_to_low = count_along_rows(part <= low_);
  const Array below_high = count_along_rows(part < high_);
  tally_.below_low += count_along_rows(part < low_);
  tally_.up_to_low += up_to_low;
  tally_.below_high += below_high;
  tally_.up_to_high += count_along_rows(part <= high_);
  const Array between = maximum(below_high - up_to_low, 0);
  if (any(between)) keep(mask_select(part, (part > low_) & (part < high_)), ravel(between));
}

/// `values` has those of each line in turn, and `counts` says how many.
void RankSearch::keep(Array values, const Array& counts) {
  Array lines = repeat(arange(lines_), counts);
  if (any(rate_ < 1)) {
    const Array is_drawn = uniform(values.size()) < take(rate_, lines);
    values = mask_select(values, is_drawn);
    lines = mask_select(lines, is_drawn);
  }
  const Array drawn = bincount(lines, {.minlength = lines_});
  const Array sizes = ravel(kept_.sizes);
  const Array slots = arange(values.size()) + take(sizes + drawn - cumsum(drawn), lines);
  const Array fits = slots < capacity_;
  scatter(kept_.values, mask_select(lines * capacity_ + slots, fits), mask_select(values, fits));
  sizes += drawn;
}

void RankSearch::end_pass() {
  const auto [below_low, up_to_low, below_high, up_to_high] = tally_;
  const Array between = below_high - up_to_low;
  const Array sorted = sort(kept_.values);
  const Array has_all = (kept_.sizes == between) & (between <= capacity_);
  const Array is_hit = (ranks_ >= below_low) & (ranks_ < up_to_high);
  const Array is_low = ranks_ < up_to_low;
  const Array is_high = ranks_ >= below_high;
  const Array inside =
      take_along_axis(sorted, clip(ranks_ - up_to_low, {.min = 0, .max = capacity_ - 1}));
  found_ = where(is_found_, found_, where(is_low, low_, where(is_high, high_, inside)));
  is_found_ = is_found_ | all(is_hit & (is_low | is_high | has_all), {.axis = 1, .keepdims = true});

  // After a miss, a line starts again with no sample.
  const Array are_hit = all(is_hit, {.axis = 1, .keepdims = true});
  low_ = where(are_hit, low_, moments_.min);
  high_ = where(are_hit, high_, moments_.max);
  aim({sorted, where(are_hit, minimum(kept_.sizes, capacity_), 0)}, up_to_low,
      where(are_hit, between, moments_.count));
}

}  // namespace lx::cli
