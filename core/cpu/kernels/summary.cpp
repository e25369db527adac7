// Variances, norms and sums of exponentials, in one read of memory. Each strip of a block is
// summed up in vectors, in a second pass over the cache where its terms need a peak or a better
// origin, and joined to the states of its lines.
#include "cpu/kernels/reducer.h"

#include "cpu/kernels/dispatch.h"
#include "exec/summaries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/summary.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/strips-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

using namespace rules;
using Doubles = Vector<double>;

/// Joins to each line's state the one whose members are in its lane of `members`.
template <class Rule, class State, class... Spilled>
HWY_INLINE void join_lanes(const Rule& rule, State* states, int64_t lines,
                           const Spilled&... members) {
#pragma omp simd
  for (int64_t lane = 0; lane < lines; ++lane)
    states[lane] = rule.join(states[lane], State{members[lane]...});
}

struct Moments {
  Doubles count;
  Doubles offset;
  Doubles squares;
  bool accurate;
};

template <bool skips, class Strip>
HWY_INLINE Moments moments_about(Doubles origin, const Strip& strip, Doubles marker) {
  const Doubles zero = splat<double>(0);
  const Doubles one = splat<double>(1);
  Doubles count = zero;
  Doubles sum = zero;
  Doubles squares = zero;
  strip.for_each(skips ? marker : origin, [&](Doubles x) HWY_ATTR {
    Doubles distance = x - origin;
    if constexpr (skips) {
      const auto missing = hn::Or(x == marker, hn::And(hn::IsNaN(x), hn::IsNaN(marker)));
      distance = hn::IfThenZeroElse(missing, distance);
      count += hn::IfThenZeroElse(missing, one);
    }
    sum += distance;
    squares = hn::MulAdd(distance, distance, squares);
  });
  count = skips ? strip.sum(count) : splat<double>(static_cast<double>(strip.length));
  sum = strip.sum(sum);
  squares = strip.sum(squares);
  const Doubles offset = sum / hn::Max(count, one);
  const Doubles central = squares - sum * offset;
  // A float32 result has bits to spare, but a double may lose only three of them.
  const double least_share = sizeof(typename Strip::Element) == 4 ? 0x1p-13 : 0x1p-3;
  const auto settled =
      hn::Or(central >= squares * splat<double>(least_share), hn::Not(hn::IsFinite(offset)));
  const auto overflowed = hn::And(hn::IsInf(squares), hn::IsFinite(offset));
  return {count, offset, hn::IfThenElse(overflowed, squares, central),
          hn::AllTrue(sleef::Tag<double>(), settled)};
}

/// Distances are taken from the first element, and if that proves far off, again from the mean.
template <bool skips, class Strip>
HWY_INLINE void tally_moments(const Variance& rule, const Strip& strip, Variance::State* states) {
  const Doubles marker = splat<double>(rule.marker);
  Doubles origin = strip.first();
  origin = hn::IfThenElseZero(hn::AndNot(origin == marker, hn::IsFinite(origin)), origin);
  Moments moments = moments_about<skips>(origin, strip, marker);
  for (int retries = 2; retries > 0 && !moments.accurate; --retries) {
    origin += moments.offset;
    moments = moments_about<skips>(origin, strip, marker);
  }
  join_lanes(rule, states, strip.lines, spill(moments.count), spill(origin), spill(moments.offset),
             spill(hn::IfThenZeroElse(moments.squares < splat<double>(0), moments.squares)));
}

template <class Strip>
HWY_INLINE void tally(const Variance& rule, const Strip& strip, Variance::State* states) {
  rule.skips ? tally_moments<true>(rule, strip, states) : tally_moments<false>(rule, strip, states);
}

template <class Strip>
HWY_INLINE void tally(const SumOfMagnitudes& rule, const Strip& strip, double* states) {
  Doubles sum = splat<double>(0);
  strip.for_each(sum, [&](Doubles x) HWY_ATTR { sum += hn::Abs(x); });
  join_lanes(rule, states, strip.lines, spill(strip.sum(sum)));
}

template <class Strip>
HWY_INLINE void tally(const SumOfSquares& rule, const Strip& strip, SumOfSquares::State* states) {
  const Doubles zero = splat<double>(0);
  Doubles small = zero;
  Doubles medium = zero;
  Doubles large = zero;
  strip.for_each(zero, [&](Doubles x) HWY_ATTR {
    if constexpr (std::same_as<typename Strip::Element, double>) {
      const auto is_small = hn::Abs(x) < splat<double>(SumOfSquares::least_medium);
      const auto is_large = hn::Abs(x) > splat<double>(SumOfSquares::greatest_medium);
      const Doubles raised = hn::IfThenElseZero(is_small, x) * splat<double>(SumOfSquares::scale);
      const Doubles lowered =
          hn::IfThenElseZero(is_large, x) * splat<double>(1 / SumOfSquares::scale);
      small = hn::MulAdd(raised, raised, small);
      large = hn::MulAdd(lowered, lowered, large);
      x = hn::IfThenZeroElse(hn::Or(is_small, is_large), x);
    }
    medium = hn::MulAdd(x, x, medium);
  });
  join_lanes(rule, states, strip.lines, spill(strip.sum(small)), spill(strip.sum(medium)),
             spill(strip.sum(large)));
}

/// NaN for a line that holds one, which a processor's maximum may pass over.
template <class Strip>
HWY_INLINE Doubles highest_key(const ExtremeMagnitude& keys, const Strip& strip) {
  const Doubles sign = splat<double>(keys.sign);
  Doubles peak = splat<double>(keys.nothing());
  Doubles sum = splat<double>(0);
  strip.for_each(splat<double>(keys.stand_in()), [&](Doubles x) HWY_ATTR {
    peak = hn::Max(peak, sign * hn::Abs(x));
    sum += hn::Abs(x);
  });
  sum = strip.sum(sum);
  return hn::IfThenElse(hn::IsNaN(sum), sum, strip.max(peak));
}

template <class Strip>
HWY_INLINE void tally(const ExtremeMagnitude& rule, const Strip& strip, double* states) {
  join_lanes(rule, states, strip.lines, spill(highest_key(rule, strip)));
}

template <class Strip>
HWY_INLINE void tally(const SumOfPowers& rule, const Strip& strip, PeakedSum* states) {
  const Doubles peak = highest_key(rule.keys(), strip);
  const Doubles scale = hn::Abs(peak);
  Doubles total = splat<double>(0);
  strip.for_each(splat<double>(rule.stand_in()), [&](Doubles x) HWY_ATTR {
    const Doubles size = hn::Abs(x);
    const Doubles ratio = hn::IfThenElse(size == scale, splat<double>(1), size / scale);
    total += sleef::pow(ratio, splat<double>(rule.order));
  });
  join_lanes(rule, states, strip.lines, spill(peak), spill(strip.sum(total)));
}

template <class Strip>
HWY_INLINE void tally(const SumOfExponentials& rule, const Strip& strip, PeakedSum* states) {
  using T = typename Strip::Element;
  using V = Vector<T>;
  const V lowest = splat<T>(rule.stand_in());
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
  join_lanes(rule, states, strip.lines, spill(peak), spill(strip.sum(sum.total())));
}

template <class Rule, class T>
class Summary final : public RuleReducer<Rule> {
 public:
  using State = typename Rule::State;
  using RuleReducer<Rule>::RuleReducer;

  void along(const Question&, const Block& block, int64_t, void* states) const override {
    const Rule rule = this->rule_;
    for (int64_t r = 0; r < block.rows; ++r)
      tally(rule, Row<T, Lane>{block.row<T>(r), block.columns}, static_cast<State*>(states) + r);
  }

  void across(const Question&, const Block& block, int64_t, void* states) const override {
    const Rule rule = this->rule_;
    for (const Span lines : Cuts(block.columns, lanes_of<Lane>)) {
      for (const Span rows : Cuts(block.rows, longest_chain)) {
        const T* corner = block.row<T>(rows.first) + lines.first;
        tally(rule, Columns<T, Lane>{corner, rows.count, block.pitch, lines.count},
              static_cast<State*>(states) + lines.first);
      }
    }
  }

 private:
  /// Exponentials of float32 are taken in float32, at twice the speed.
  using Lane = std::conditional_t<std::same_as<Rule, SumOfExponentials>, T, double>;
  static constexpr int64_t longest_chain = 256;
};

void lend_summary(const Statistic& statistic, DType input, Missing missing,
                  FunctionRef<void(const Reducer&, double)> use) {
  with_rule(statistic, input, missing, [&]<class Rule>(const Rule& rule) {
    with_summarized_type(input, [&]<class T>(T) { use(Summary<Rule, T>(rule), rule.stand_in()); });
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(lend_summary);

void with_summary_reducer(const Statistic& statistic, DType input, Missing missing,
                          FunctionRef<void(const Reducer&, double)> use) {
  LX_DISPATCH(lend_summary)(statistic, input, missing, use);
}

}  // namespace lx::cpu
#endif
