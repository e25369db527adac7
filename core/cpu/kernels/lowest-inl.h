// Searches rows and columns for their first element of the lowest rank. An order turns elements
// into ranks in a step or two, so that one search serves minima, maxima, `any` and `all`.

// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_LOWEST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_LOWEST_INL_H
#undef LX_CPU_KERNELS_LOWEST_INL_H
#else
#define LX_CPU_KERNELS_LOWEST_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <limits>

#include "backend/grid.h"
#include "cpu/kernels/four_streams-inl.h"
#include "cpu/kernels/prefetch.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Ranks elements as signed integers or floats, with some bits flipped. NaN ranks lowest.
template <class T>
struct ByValue {
  using Rank = T;
  using Result = Bits<T>;
  using Limits = std::numeric_limits<T>;

  static constexpr T lowest = Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::min();
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();

  Bits<T> flip;

  template <class D>
  HWY_INLINE hn::Vec<D> ranks(D d, const T* elements) const {
    const hn::RebindToUnsigned<D> bits;
    return hn::Xor(hn::LoadU(d, elements), hn::BitCast(d, hn::Set(bits, flip)));
  }
  HWY_INLINE Result result(T rank) const { return std::bit_cast<Result>(rank) ^ flip; }
};

/// Ranks elements, read as signed integers, only by whether they are zero under a mask.
template <class T>
struct ByTruth {
  using Rank = T;
  using Result = uint8_t;

  static constexpr T lowest = -1;
  static constexpr T highest = 0;

  T mask;
  bool prefers_true;

  template <class D>
  HWY_INLINE hn::Vec<D> ranks(D d, const T* elements) const {
    const auto are_false = hn::And(hn::LoadU(d, elements), hn::Set(d, mask)) == hn::Zero(d);
    return hn::Xor(hn::VecFromMask(d, are_false), hn::Set(d, prefers_true ? lowest : highest));
  }
  HWY_INLINE Result result(T rank) const { return (rank == lowest) == prefers_true; }
};

/// Whether a rank is lower than an earlier one.
template <class Rank>
HWY_INLINE bool beats(Rank later, Rank earlier) {
  return !(later >= earlier) & !std::isnan(earlier);
}

template <class V>
HWY_INLINE auto lanes_that_beat(V later, V earlier) {
  if constexpr (std::floating_point<hn::TFromV<V>>) {
    return hn::AndNot(later >= earlier, earlier == earlier);  // NOLINT(misc-redundant-expression)
  } else {
    return later < earlier;
  }
}

/// Whether no rank can beat this one.
template <class Order>
bool is_lowest(typename Order::Rank rank) {
  return rank == Order::lowest || std::isnan(rank);
}

template <class D>
inline constexpr auto width_of = static_cast<int64_t>(hn::MaxLanes(D()));

/// Calls `visit(D)` with the widest of a few tags that `count` elements fill. A last, partial
/// vector can then overlap the one before, as it does no harm to see an element twice.
template <class T, class Visitor>
HWY_INLINE auto with_filled_tag(int64_t count, const Visitor& visit) {
  using Full = hn::ScalableTag<T>;
  using Short = hn::CappedTag<T, 16 / sizeof(T)>;
  if (HWY_LIKELY(count >= width_of<Full>)) return visit(Full());
  if constexpr (sizeof(T) <= 2 && width_of<Short> < width_of<Full>) {
    if (count >= width_of<Short>) return visit(Short());
  }
  return visit(hn::CappedTag<T, 1>());
}

template <class D>
HWY_INLINE hn::TFromD<D> lowest_lane(D d, hn::Vec<D> ranks) {
  if constexpr (sizeof(hn::TFromD<D>) >= 4) {
    return hn::GetLane(hn::MinOfLanes(d, ranks));
  } else {
    hn::TFromD<D> lanes[width_of<D>];
    hn::StoreU(ranks, d, lanes);
    auto lowest = lanes[0];
#pragma omp simd reduction(min : lowest)
    for (int64_t i = 0; i < width_of<D>; ++i) lowest = std::min(lowest, lanes[i]);
    return lowest;
  }
}

/// Stops at a rank that nothing can beat. Any zero or NaN may stand for another.
template <class Order, class Rank = typename Order::Rank>
HWY_INLINE Rank lowest_in_row(const Order order, const Rank* row, int64_t count) {
  return with_filled_tag<Rank>(count, [&]<class D>(D d) HWY_ATTR {
    constexpr int64_t width = width_of<D>;
    auto lowest = hn::Set(d, Order::highest);
    const auto is_unbeatable = [&](auto first, auto... others) HWY_ATTR {
      if constexpr (std::floating_point<Rank>) {
        auto are_nan = hn::IsNaN(first);
        ((are_nan = hn::Or(are_nan, hn::IsNaN(others))), ...);
        if (!hn::AllFalse(d, are_nan)) return true;
      }
      ((first = hn::Min(first, others)), ...);
      lowest = hn::Min(lowest, first);
      return std::integral<Rank> && !hn::AllFalse(d, first == hn::Set(d, Order::lowest));
    };
    const auto at = [&](int64_t place) HWY_ATTR { return order.ranks(d, row + place); };
    const FourStreams<Rank, width> streams(width > 1 ? count : 0);
    const int64_t gap = streams.gap;
    for (int64_t i = 0; i < streams.end; i += streams.step) {
      streams.prefetch(row, i);
      if (is_unbeatable(at(i), at(i + gap), at(i + 2 * gap), at(i + 3 * gap))) return Order::lowest;
    }
    for (int64_t i = streams.bulk; i < count; i += width) {
      if (is_unbeatable(at(std::min(i, count - width)))) return Order::lowest;
    }
    return lowest_lane(d, lowest);
  });
}

/// Where the first element is that has the lowest rank of its row, given that rank. If another
/// thread has overwritten it, that is some place or other of the row.
template <class Order, class Rank = typename Order::Rank>
HWY_INLINE int64_t place_in_row(const Order order, const Rank* row, int64_t count, Rank lowest) {
  return with_filled_tag<Rank>(count, [&]<class D>(D d) HWY_ATTR {
    constexpr int64_t width = width_of<D>;
    const auto matches = [&](int64_t place) HWY_ATTR {
      const auto ranks = order.ranks(d, row + place);
      if constexpr (std::floating_point<Rank>) {
        if (std::isnan(lowest)) return hn::IsNaN(ranks);
      }
      return ranks == hn::Set(d, lowest);
    };
    constexpr int64_t run = 64;
    int64_t first = 0;
    for (; width > 1 && first + run < count; first += run) {
      auto any = matches(first);
      for (int64_t i = width; i < run; i += width) any = hn::Or(any, matches(first + i));
      if (!hn::AllFalse(d, any)) break;
    }
    if constexpr (width == 1) {
      while (first + 1 < count && hn::AllFalse(d, matches(first))) ++first;
      return first;
    }
    // A bit for each element of the run, as a branch for each vector would be mispredicted.
    first = std::min(first, count - width);
    const int64_t length = std::min(run, count - first);
    uint64_t found = 0;
    for (int64_t next = 0; next < length; next += width) {
      const int64_t i = std::min(next, length - width);
      uint64_t bits = 0;
      hn::StoreMaskBits(d, matches(first + i), reinterpret_cast<uint8_t*>(&bits));
      found |= bits << i;
    }
    return first + std::min<int64_t>(std::countr_zero(found), length - 1);
  });
}

/// Lowers the rank of each column to that of any element that beats it, in a band of up to `rows`.
/// If there are `places`, it notes the rows of those, counting from `first`.
template <int64_t rows, class Order, class Rank = typename Order::Rank,
          class Places = std::nullptr_t>
HWY_INLINE void lower_columns(const Order order, const Block band, int64_t bytes_ahead,
                              Rank* lowest, Places places = nullptr, int64_t first = 0) {
  constexpr bool notes_places = !std::is_null_pointer_v<Places>;
  const Rank* row[rows];
  for (int64_t r = 0; r < rows; ++r) row[r] = band.row<Rank>(std::min(r, band.rows - 1));
  with_filled_tag<Rank>(band.columns, [&]<class D>(D d) HWY_ATTR {
    for (int64_t next = 0; next < band.columns; next += width_of<D>) {
      const int64_t c = std::min(next, band.columns - width_of<D>);
      auto best = hn::LoadU(d, lowest + c);
      auto place = hn::Zero(d);
      if constexpr (notes_places) place = hn::LoadU(d, places + c);
      for (int64_t r = 0; r < rows; ++r) {
        prefetch_beyond(row[r] + c, 1, bytes_ahead);
        const auto ranks = order.ranks(d, row[r] + c);
        const auto are_lower = lanes_that_beat(ranks, best);
        best = std::integral<Rank> ? hn::Min(ranks, best) : hn::IfThenElse(are_lower, ranks, best);
        place = hn::IfThenElse(are_lower, hn::Set(d, static_cast<Rank>(first + r)), place);
      }
      hn::StoreU(best, d, lowest + c);
      if constexpr (notes_places) hn::StoreU(place, d, places + c);
    }
  });
}

}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
