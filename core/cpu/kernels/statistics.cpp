// Means, variances, norms and sums of exponentials, in one read of memory. Each strip of a block is
// summed up in vectors, in a second pass over the cache where its terms need a peak or a better
// origin, and joined to the states of its lines.
#include "cpu/kernels/reducer.h"

#include "cpu/kernels/dispatch.h"
#include "math/statistic_folds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/statistics.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/exp_log-inl.h"
#include "cpu/kernels/strips-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

using namespace folds;
using Doubles = Vector<double>;

/// Joins to each line's state the one whose members are in its lane of `members`.
template <class Fold, class State, class... Spilled>
HWY_INLINE void join_lanes(const Fold& fold, State* states, int64_t lines,
                           const Spilled&... members) {
#pragma omp simd
  for (int64_t lane = 0; lane < lines; ++lane)
    states[lane] = fold.combine(states[lane], State{members[lane]...});
}

HWY_INLINE auto are_markers(Doubles x, Doubles marker) {
  return hn::Or(x == marker, hn::And(hn::IsNaN(x), hn::IsNaN(marker)));
}

template <class Strip>
HWY_INLINE void tally(const MeanOfPresent& fold, const Strip& strip, MeanOfPresent::State* states) {
  const Doubles marker = splat<double>(fold.marker);
  const auto [plain, scaled, count] =
      strip
          .template sums<3>(marker,
                            [&](Doubles x, Doubles* sums) HWY_ATTR {
                              const auto missing = are_markers(x, marker);
                              x = hn::IfThenZeroElse(missing, x);
                              sums[0] += x;
                              sums[1] += x * splat<double>(MeanOfPresent::Sum::scale);
                              sums[2] += hn::IfThenZeroElse(missing, splat<double>(1));
                            })
          .of;
  join_lanes(fold, states, strip.lines, spill(plain), spill(scaled), spill(count));
}

/// A state of a variance for each lane.
struct Moments {
  Doubles count;
  Doubles origin;
  Doubles offset;
  Doubles squares;
  bool accurate;
  /// Whether no square can have overflowed, or lost digits to underflow.
  bool in_range;
};

/// What is done to elements before their moments are taken, and what that has to watch for.
struct Unwatched {
  static constexpr bool watches_range = false;
  HWY_INLINE Doubles operator()(Doubles x) const { return x; }
};
struct Watched : Unwatched {
  static constexpr bool watches_range = true;
};
struct Rescaled {
  static constexpr bool watches_range = false;
  Doubles scale;
  HWY_INLINE Doubles operator()(Doubles x) const { return x * scale; }
};

/// `WideVariance::is_plain` for all lanes, which must also have lost no digits to underflow.
HWY_INLINE bool are_plain(Doubles origin, Doubles squares, Doubles any_distance) {
  const Doubles least = splat<double>(WideVariance::least_plain);
  const Doubles greatest = splat<double>(WideVariance::greatest_plain);
  const Doubles reach = hn::MulAdd(origin, origin, squares);
  const auto all_zero = hn::Or(origin, any_distance) == splat<double>(0);
  const auto too_small = hn::AndNot(all_zero, reach < least * least);
  return hn::AllFalse(sleef::Tag<double>(), hn::Or(too_small, reach > greatest * greatest));
}

template <bool skips, class Strip, class Scaling>
HWY_INLINE Moments moments_about(Doubles origin, const Strip& strip, Doubles marker,
                                 const Scaling& scaling) {
  const Doubles zero = splat<double>(0);
  const Doubles one = splat<double>(1);
  Doubles any_distance = zero;
  const auto add = [&](Doubles x, Doubles* sums) HWY_ATTR {
    Doubles distance = scaling(x) - origin;
    if constexpr (skips) {
      const auto missing = are_markers(x, marker);
      distance = hn::IfThenZeroElse(missing, distance);
      sums[2] += hn::IfThenZeroElse(missing, one);
    }
    sums[0] += distance;
    sums[1] = hn::MulAdd(distance, distance, sums[1]);
    any_distance = hn::Or(any_distance, distance);
  };
  const auto [sum, squares, present] = strip.template sums<3>(skips ? marker : origin, add).of;
  const bool in_range = !Scaling::watches_range || are_plain(origin, squares, any_distance);
  const Doubles count = skips ? present : splat<double>(static_cast<double>(strip.length));
  const Doubles offset = sum / hn::Max(count, one);
  const Doubles central = squares - sum * offset;
  // A float32 result has bits to spare, but a double may lose only three of them.
  const double least_share = sizeof(typename Strip::Element) == 4 ? 0x1p-13 : 0x1p-3;
  const auto unsettled = central < squares * splat<double>(least_share);
  return {count,
          origin,
          offset,
          hn::IfThenZeroElse(central < zero, central),
          hn::AllFalse(sleef::Tag<double>(), unsettled),
          in_range};
}

/// Distances are taken from the first element, and if that proves far off, again from the mean.
template <bool skips, class Strip, class Scaling>
HWY_INLINE Moments settled_moments(const Strip& strip, Doubles marker, const Scaling& scaling) {
  const Doubles first = strip.first();
  const Doubles origin =
      hn::IfThenElseZero(hn::AndNot(first == marker, hn::IsFinite(first)), first);
  Moments moments = moments_about<skips>(scaling(origin), strip, marker, scaling);
  for (int retries = 2; retries > 0 && moments.in_range && !moments.accurate; --retries)
    moments = moments_about<skips>(moments.origin + moments.offset, strip, marker, scaling);
  return moments;
}

template <class Strip, class Scaling>
HWY_INLINE Moments moments_of(const Variance& fold, const Strip& strip, const Scaling& scaling) {
  const Doubles marker = splat<double>(fold.marker);
  return fold.skips ? settled_moments<true>(strip, marker, scaling)
                    : settled_moments<false>(strip, marker, scaling);
}

template <class Strip>
HWY_INLINE void tally(const Variance& fold, const Strip& strip, Variance::State* states) {
  const Moments moments = moments_of(fold, strip, Unwatched{});
  join_lanes(fold, states, strip.lines, spill(moments.count), spill(moments.origin),
             spill(moments.offset), spill(moments.squares));
}

/// These give the results of whole lines, with no states between. False if some need rescaling.
template <class Strip, class Scaling = Unwatched>
HWY_INLINE bool conclude(const Variance& fold, const Strip& strip, double* results,
                         const Scaling& scaling = {}) {
  const Moments moments = moments_of(fold, strip, scaling);
  Doubles spreads = moments.squares / (moments.count - splat<double>(fold.correction));
  if (fold.takes_root) spreads = hn::Sqrt(spreads);
  const auto have_enough = moments.count > splat<double>(std::max(fold.correction, 0.0));
  store_some(hn::IfThenElse(have_enough, spreads, splat<double>(not_a_number)), results,
             strip.lines);
  return moments.in_range;
}

template <class Strip>
HWY_INLINE bool conclude(const WideVariance& fold, const Strip& strip, double* results) {
  return conclude(fold.plain, strip, results, Watched{});
}

/// The rare way, on which each line is first scaled to suit its largest magnitude.
template <class Strip>
HWY_NOINLINE void tally_rescaled(const WideVariance& fold, const Strip strip,
                                 Variance::State* states) {
  const auto is_lost = [](const Variance::State& line) { return std::isnan(line.squares); };
  if (std::all_of(states, states + strip.lines, is_lost)) return;

  // A marker is needed even without `skip`, to pad with. It is then NaN, which is counted apart.
  const Doubles marker = splat<double>(fold.plain.marker);
  Doubles peak = splat<double>(0);
  strip.for_each(marker, [&](Doubles x) HWY_ATTR {
    peak = hn::Max(peak, hn::IfThenZeroElse(hn::Or(x == marker, hn::IsNaN(x)), hn::Abs(x)));
  });
  auto scales = spill(strip.max(peak));
  for (double& scale : scales) scale = WideVariance::scale_for(scale);
  const Rescaled scaling{hn::LoadU(sleef::Tag<double>(), scales.data())};
  const Moments moments = settled_moments<true>(strip, marker, scaling);

  const auto counts = spill(moments.count);
  const auto origins = spill(moments.origin);
  const auto offsets = spill(moments.offset);
  const auto squares = spill(moments.squares);
  for (int64_t lane = 0; lane < strip.lines; ++lane) {
    const bool has_nan = !fold.plain.skips && counts[lane] < static_cast<double>(strip.length);
    const Variance::State part{counts[lane], origins[lane], offsets[lane], squares[lane]};
    states[lane] =
        WideVariance::combine(states[lane], has_nan ? fold.lift(not_a_number)
                                                    : WideVariance::unscaled(part, scales[lane]));
  }
}

template <class Strip>
HWY_INLINE void tally(const WideVariance& fold, const Strip& strip, Variance::State* states) {
  const Moments moments = moments_of(fold.plain, strip, Watched{});
  bool is_plain = moments.in_range;
  for (int64_t lane = 0; lane < strip.lines; ++lane)
    is_plain &= WideVariance::is_plain(states[lane]);
  if (HWY_UNLIKELY(!is_plain)) return tally_rescaled(fold, strip, states);
  join_lanes(fold.plain, states, strip.lines, spill(moments.count), spill(moments.origin),
             spill(moments.offset), spill(moments.squares));
}

template <class Strip>
HWY_INLINE void tally(const SumOfMagnitudes& fold, const Strip& strip, double* states) {
  const auto add = [](Doubles x, Doubles* sum) HWY_ATTR { *sum += hn::Abs(x); };
  join_lanes(fold, states, strip.lines, spill(strip.template sums<1>(splat<double>(0), add).of[0]));
}

/// The three parts of SumOfSquares.
template <class Strip>
HWY_INLINE Sums<double, 3> squares_of(const Strip& strip) {
  const auto add = [](Doubles x, Doubles* sums) HWY_ATTR {
    if constexpr (std::same_as<typename Strip::Element, double>) {
      const auto is_small = hn::Abs(x) < splat<double>(SumOfSquares::least_medium);
      const auto is_large = hn::Abs(x) > splat<double>(SumOfSquares::greatest_medium);
      const Doubles raised = hn::IfThenElseZero(is_small, x) * splat<double>(SumOfSquares::scale);
      const Doubles lowered =
          hn::IfThenElseZero(is_large, x) * splat<double>(1 / SumOfSquares::scale);
      sums[0] = hn::MulAdd(raised, raised, sums[0]);
      sums[2] = hn::MulAdd(lowered, lowered, sums[2]);
      x = hn::IfThenZeroElse(hn::Or(is_small, is_large), x);
    }
    sums[1] = hn::MulAdd(x, x, sums[1]);
  };
  return strip.template sums<3>(splat<double>(0), add);
}

template <class Strip>
HWY_INLINE void tally(const SumOfSquares& fold, const Strip& strip, SumOfSquares::State* states) {
  const auto [small, medium, large] = squares_of(strip).of;
  if constexpr (std::same_as<typename Strip::Element, double>) {
    join_lanes(fold, states, strip.lines, spill(small), spill(medium), spill(large));
  } else {
    const auto sums = spill(medium);
    for (int64_t lane = 0; lane < strip.lines; ++lane) states[lane].medium += sums[lane];
  }
}

template <class Strip>
HWY_INLINE bool conclude(const SumOfSquares&, const Strip& strip, double* results) {
  const auto [small, medium, large] = squares_of(strip).of;
  store_some(hn::Sqrt(medium), results, strip.lines);
  return hn::AllTrue(sleef::Tag<double>(), small + large == splat<double>(0));
}

/// NaN for a line that holds one, which a processor's maximum may pass over.
template <class Strip>
HWY_INLINE Doubles highest_key(const ExtremeMagnitude& keys, const Strip& strip) {
  const Doubles sign = splat<double>(keys.sign);
  Doubles peak = splat<double>(keys.identity());
  Doubles sum = splat<double>(0);
  strip.for_each(splat<double>(keys.stand_in()), [&](Doubles x) HWY_ATTR {
    peak = hn::Max(peak, sign * hn::Abs(x));
    sum += hn::Abs(x);
  });
  sum = strip.sum(sum);
  return hn::IfThenElse(hn::IsNaN(sum), sum, strip.max(peak));
}

template <class Strip>
HWY_INLINE void tally(const ExtremeMagnitude& fold, const Strip& strip, double* states) {
  join_lanes(fold, states, strip.lines, spill(highest_key(fold, strip)));
}

template <class Strip>
HWY_INLINE void tally(const SumOfPowers& fold, const Strip& strip, PeakedSum* states) {
  const Doubles peak = highest_key(fold.keys(), strip);
  const Doubles scale = hn::Abs(peak);
  const Doubles order = splat<double>(fold.order);
  Doubles total = splat<double>(0);
  strip.for_each(splat<double>(fold.stand_in()), [&](Doubles x) HWY_ATTR {
    const Doubles size = hn::Abs(x);
    const Doubles ratio = hn::IfThenElse(size == scale, splat<double>(1), size / scale);
    const auto underflowed = ratio < splat<double>(std::numeric_limits<double>::min());
    const auto lost = hn::AndNot(hn::Or(size == splat<double>(0), hn::IsInf(size)),
                                 hn::Or(underflowed, hn::IsInf(ratio)));
    Doubles weight = sleef::pow(ratio, order);
    if (HWY_UNLIKELY(!hn::AllFalse(sleef::Tag<double>(), lost))) {
      const Doubles by_logarithms = exp_log::exp(order * (sleef::log(size) - sleef::log(scale)));
      weight = hn::IfThenElse(lost, by_logarithms, weight);
    }
    total += weight;
  });
  join_lanes(fold, states, strip.lines, spill(peak), spill(strip.sum(total)));
}

template <class Strip>
HWY_INLINE void tally(const SumOfExponentials& fold, const Strip& strip, PeakedSum* states) {
  using T = typename Strip::Element;
  using V = Vector<T>;
  const V lowest = splat<T>(fold.stand_in());
  // The peak so far seldom rises, and a join of equal peaks needs no exponential.
  auto so_far = spill(lowest);
  for (int64_t lane = 0; lane < strip.lines; ++lane)
    so_far[lane] = static_cast<T>(states[lane].peak);
  V peak = hn::LoadU(sleef::Tag<T>(), so_far.data());
  strip.for_each(lowest, [&](V x) HWY_ATTR { peak = hn::Max(peak, x); });
  peak = strip.max(peak);
  TieredSum<T> sum;
  strip.for_each(
      lowest, [&](V x) HWY_ATTR { sum.add(sleef::exp(hn::IfThenZeroElse(x == peak, x - peak))); });
  join_lanes(fold, states, strip.lines, spill(peak), spill(strip.sum(sum.total())));
}

template <class Fold, class T>
class Statistic final : public FoldReducer<Fold> {
 public:
  using State = typename Fold::State;
  using FoldReducer<Fold>::FoldReducer;

  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    const Fold fold = this->fold_;
    for (int64_t r = 0; r < block.rows; ++r) {
      for (const Span part : Partition(block.columns, longest_row)) {
        tally(fold, Row<T, Lane>{block.row<T>(r) + part.first, part.count},
              static_cast<State*>(states) + r);
      }
    }
  }

  void across(const ReduceParams& params, const Block& block, int64_t,
              void* states) const override {
    const Fold fold = this->fold_;
    for (const Span rows : Partition(block.rows, longest_chain)) {
      for_each_strip(params, part_of(block, rows, {0, block.columns}, bytes_of<T>),
                     [&](const Columns<T, Lane>& strip, int64_t first_line) HWY_ATTR {
                       tally(fold, strip, static_cast<State*>(states) + first_line);
                     });
    }
  }

  void whole_columns(const ReduceParams& params, const Block& block, void* states,
                     void* results) const override {
    if constexpr (requires(Columns<T, Lane> strip) { conclude(Fold{}, strip, nullptr); }) {
      const Fold fold = this->fold_;
      bool is_plain = block.rows <= longest_chain;
      for_each_strip(
          params, block, [&](const Columns<T, Lane>& strip, int64_t first_line) HWY_ATTR {
            is_plain =
                is_plain && conclude(fold, strip, static_cast<double*>(results) + first_line);
          });
      if (is_plain) return;
    }
    Reducer::whole_columns(params, block, states, results);
  }

 private:
  /// Exponentials of float32 are taken in float32, at twice the speed.
  using Lane = std::conditional_t<std::same_as<Fold, SumOfExponentials>, T, double>;
  static constexpr int64_t longest_chain = 256;
  /// A mean is to round about as little as a plain sum, however narrow the vectors.
  static constexpr int64_t longest_row =
      std::same_as<Fold, MeanOfPresent> ? 512 * lanes_of<Lane> : INT64_MAX;

  /// A strip takes only part of each cache line. Rows that are a large power of two apart would
  /// evict the rest, so those are first copied closer together.
  template <class Visitor>
  HWY_INLINE static void for_each_strip(const ReduceParams& params, const Block block,
                                        const Visitor& visit) {
    constexpr int64_t most_rows = 32;
    constexpr int64_t width = 4 * cache_line_bytes / bytes_of<T>;
    T copies[most_rows * width];
    const bool are_rivals = block.rows > rows_at_once && block.rows <= most_rows &&
                            block.pitch * bytes_of<T> % 2048 == 0;
    const int64_t ahead = bytes_ahead(params, block, bytes_of<T>, block.rows);
    for (const Span columns : Partition(block.columns, are_rivals ? width : block.columns)) {
      const T* corner = block.row<T>(0) + columns.first;
      Columns<T, Lane> strip{corner, block.rows, block.pitch, 0, ahead};
      if (are_rivals && columns.count == width) {
        for (int64_t r = 0; r < block.rows; ++r) {
          prefetch_beyond(corner + r * block.pitch, width, ahead);
          for (int64_t c = 0; c < width; c += lanes_of<T>)
            store_some(load_some<T>(corner + r * block.pitch + c, lanes_of<T>),
                       copies + r * width + c, lanes_of<T>);
        }
        strip = {copies, block.rows, width, 0};
      }
      for (const Span lines : Partition(columns, lanes_of<Lane>)) {
        strip.lines = lines.count;
        visit(strip, lines.first);
        strip.data += lines.count;
      }
    }
  }
};

/// The variance of 64-bit integers. A part of a line goes into a buffer as its distances from one
/// of its elements, which are as exact as its spread needs.
template <class T>
class LongVariance final : public FoldReducer<VarianceOf<T>> {
 public:
  using Fold = VarianceOf<T>;
  using State = typename Fold::State;
  using FoldReducer<Fold>::FoldReducer;

  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    const Fold fold = this->fold_;
    double distances[buffer_size];
    for (int64_t r = 0; r < block.rows; ++r) {
      for (const Span part : Partition(block.columns, buffer_size)) {
        const T* row = block.row<T>(r) + part.first;
        const auto is_present = [&](T x) { return !is_missing(fold, x); };
        const T origin = *std::find_if(row, row + part.count - 1, is_present);
        prefetch_beyond(row, part.count);
        for (int64_t i = 0; i < part.count; ++i) distances[i] = distance(fold, row[i], origin);
        combine(Row<double, double>{distances, part.count, 0}, &origin,
                static_cast<State*>(states) + r);
      }
    }
  }

  void across(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    constexpr int64_t width = 32;
    const Fold fold = this->fold_;
    double distances[buffer_size];
    T origins[width];
    for (const Span rows : Partition(block.rows, buffer_size / width)) {
      for (const Span lines : Partition(block.columns, width)) {
        const auto row = [&](int64_t r) { return block.row<T>(rows.first + r) + lines.first; };
        std::copy_n(row(0), lines.count, origins);
        for (int64_t r = 1; fold.skips && r < rows.count; ++r) {
          for (int64_t c = 0; c < lines.count; ++c)
            origins[c] = origins[c] == fold.marker ? row(r)[c] : origins[c];
        }
        for (int64_t r = 0; r < rows.count; ++r) {
          for (int64_t c = 0; c < lines.count; ++c)
            distances[r * width + c] = distance(fold, row(r)[c], origins[c]);
        }
        for (const Span some : Partition(lines.count, lanes_of<double>)) {
          combine(Columns<double, double>{distances + some.first, rows.count, width, some.count},
                  origins + some.first, static_cast<State*>(states) + lines.first + some.first);
        }
      }
    }
  }

 private:
  static constexpr int64_t buffer_size = 512;

  HWY_INLINE static bool is_missing(const Fold& fold, T x) {
    return fold.skips & (x == fold.marker);
  }
  HWY_INLINE static double distance(const Fold& fold, T x, T origin) {
    return difference(x, origin) + (is_missing(fold, x) ? not_a_number : 0);
  }

  template <class Strip>
  HWY_INLINE void combine(const Strip& distances, const T* origins, State* states) const {
    const Variance of_distances{0, false, this->fold_.skips, not_a_number};
    const Moments moments = moments_of(of_distances, distances, Unwatched{});
    join_lanes(this->fold_, states, distances.lines, spill(moments.count), origins,
               spill(moments.origin + moments.offset), spill(moments.squares));
  }
};

void lend_statistic(const Reduction& reduction, DType input, Missing missing,
                    FunctionRef<void(const Reducer&, double)> use) {
  with_fold(reduction, input, missing, [&]<class Fold, class T>(const Fold& fold, T) {
    use(Statistic<Fold, T>(fold), fold.stand_in());
  });
}

void lend_long_variance(const Reduction& reduction, DType input, Missing missing,
                        FunctionRef<void(const Reducer&)> use) {
  with_long_type(input, [&]<class T>(T) {
    use(LongVariance<T>(variance_fold<T>(reduction, input, missing)));
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(lend_statistic);
HWY_EXPORT(lend_long_variance);

void with_statistic_reducer(const Reduction& reduction, DType input, Missing missing,
                            FunctionRef<void(const Reducer&, double)> use) {
  LX_DISPATCH(lend_statistic)(reduction, input, missing, use);
}

void with_long_variance(const Reduction& reduction, DType input, Missing missing,
                        FunctionRef<void(const Reducer&)> use) {
  LX_DISPATCH(lend_long_variance)(reduction, input, missing, use);
}

}  // namespace lx::cpu
#endif
