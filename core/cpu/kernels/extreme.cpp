// Extremes and their places, in one read that ends at an element which nothing can beat. Along a
// line, only a tile that beats the best so far is searched for the place, from the cache. Across
// lines, places are kept in the element's own width, and the tile's 64-bit position is added once.
#include "cpu/kernels/reducer.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/extreme.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/lowest-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class Order, class Rank = typename Order::Rank>
HWY_INLINE Rank rank_of(const Order& order, const Rank* element) {
  return hn::GetLane(order.ranks(hn::CappedTag<Rank, 1>(), element));
}

/// A state is the rank of the first extreme, and so a block's states are a row of vectors.
template <class Order>
class ExtremeValue final : public Reducer {
 public:
  ExtremeValue(Order order, DType result) : order_(order), result_(result) {}

  int64_t state_bytes() const override { return bytes_of<Rank>; }

  void start(void* states, int64_t lanes) const override {
    std::fill_n(static_cast<Rank*>(states), lanes, Order::highest);
  }

  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    for (int64_t r = 0; r < block.rows; ++r) {
      const Rank* row = block.row<Rank>(r);
      Rank& best = static_cast<Rank*>(states)[r];
      const Rank lowest = lowest_in_row(order_, row, block.columns);
      if (!beats(lowest, best)) continue;
      const bool has_twins = std::floating_point<Rank> && (lowest == 0 || std::isnan(lowest));
      best = has_twins ? rank_of(order_, row + place_in_row(order_, row, block.columns, lowest))
                       : lowest;
    }
  }

  void across(const ReduceParams& params, const Block& block, int64_t,
              void* states) const override {
    const int64_t ahead = bytes_ahead(params, block, bytes_of<Rank>);
    auto* ranks = static_cast<Rank*>(states);
    if (block.rows <= 2) return lower_columns<2>(order_, block, ahead, ranks);
    for (const Span rows : Partition(block.rows, rows_at_once)) {
      const Block band = part_of(block, rows, {0, block.columns}, bytes_of<Rank>);
      lower_columns<rows_at_once>(order_, band, ahead, ranks);
    }
  }

  void merge(void* states, const void* later, int64_t lanes) const override {
    auto* __restrict bests = static_cast<Rank*>(states);
    const auto* __restrict rivals = static_cast<const Rank*>(later);
    for (int64_t i = 0; i < lanes; ++i)
      bests[i] = beats(rivals[i], bests[i]) ? rivals[i] : bests[i];
  }

  bool is_settled(const ReduceParams&, const void* states, int64_t lanes) const override {
    return std::ranges::all_of(std::span(static_cast<const Rank*>(states), lanes),
                               is_lowest<Order>);
  }

  DType result_dtype(ReduceOp) const override { return result_; }

  void finish(const ReduceParams&, const void* states, int64_t lanes,
              void* results) const override {
    const Order order = order_;
    const auto* __restrict ranks = static_cast<const Rank*>(states);
    auto* __restrict values = static_cast<typename Order::Result*>(results);
    for (int64_t i = 0; i < lanes; ++i) values[i] = order.result(ranks[i]);
  }

 private:
  using Rank = typename Order::Rank;

  Order order_;
  DType result_;
};

/// Stands in for elements that no order ranks as they are: those of half precision, and any among
/// which some are missing.
struct Keys {
  KeyCodec codec{};
  void (*make)(KeyCodec codec, const Block& elements, int64_t bytes_ahead, void* keys) = nullptr;
};

template <class K, bool floats>
void make_keys(const KeyCodec codec, const Block& elements, int64_t ahead, void* keys) {
  const int64_t rows = elements.is_packed() ? 1 : elements.rows;
  const int64_t count = elements.rows * elements.columns / rows;
  for (int64_t r = 0; r < rows; ++r) {
    const K* __restrict row = elements.row<K>(r);
    K* __restrict own = static_cast<K*>(keys) + r * count;
    for (const Span run : Partition(count, prefetched_run<K>)) {
      prefetch_beyond(row + run.first, run.count, ahead);
      for (int64_t c = run.first; c < run.end(); ++c) own[c] = codec.key<floats>(row[c]);
    }
  }
}

/// A state has the first extreme and its position.
template <class Order>
class ExtremePlace final : public Reducer {
 public:
  /// With keys, the order is theirs.
  ExtremePlace(Order order, DType input, Keys keys = {})
      : order_(order), input_(input), keys_(keys) {}

  int64_t state_bytes() const override { return bytes_of<Best>; }

  void start(void* states, int64_t lanes) const override {
    std::fill_n(static_cast<Best*>(states), lanes, Best{});
  }

  void along(const ReduceParams&, const Block& block, int64_t first, void* states) const override {
    Rank buffer[strip];
    const Partition parts(block.columns, keys_.make ? strip : block.columns);
    for (int64_t r = 0; r < block.rows; ++r) {
      Best& best = static_cast<Best*>(states)[r];
      for (const Span part : parts) {
        const Block elements = part_of(block, {r, 1}, part, bytes_of<Rank>);
        const Rank* row = ranked(elements, prefetch_distance, buffer).template row<Rank>(0);
        const Rank lowest = lowest_in_row(order_, row, part.count);
        if (!best.loses_to(lowest)) continue;
        const int64_t place = place_in_row(order_, row, part.count, lowest);
        best = {first + part.first + place, lowest, elements.row<Bits<Rank>>(0)[place]};
      }
    }
  }

  void across(const ReduceParams& params, const Block& block, int64_t first,
              void* states) const override {
    const int64_t ahead = bytes_ahead(params, block, bytes_of<Rank>);
    for (const Span rows : Partition(block.rows, most_rows)) {
      for (const Span columns : Partition(block.columns, strip)) {
        across_strip(part_of(block, rows, columns, bytes_of<Rank>), ahead, first + rows.first,
                     static_cast<Best*>(states) + columns.first);
      }
    }
  }

  void merge(void* states, const void* later, int64_t lanes) const override {
    for (int64_t i = 0; i < lanes; ++i) {
      Best& best = static_cast<Best*>(states)[i];
      const Best& rival = static_cast<const Best*>(later)[i];
      const bool comes_first = rival.position < best.position;
      if (comes_first ? !beats(best.rank, rival.rank) : best.loses_to(rival.rank)) best = rival;
    }
  }

  void renumber(void* states, int64_t lanes,
                FunctionRef<int64_t(int64_t)> position_in_line) const override {
    for (Best& best : std::span(static_cast<Best*>(states), lanes))
      best.position = position_in_line(best.position);
  }

  bool is_settled(const ReduceParams&, const void* states, int64_t lanes) const override {
    return std::ranges::all_of(std::span(static_cast<const Best*>(states), lanes), is_lowest<Order>,
                               &Best::rank);
  }

  DType result_dtype(ReduceOp op) const override {
    return gives_position(op) ? DType::int64 : input_;
  }

  void finish(const ReduceParams& params, const void* states, int64_t lanes,
              void* results) const override {
    const bool wants_positions = gives_position(params.op);
    const bool has_missing = keys_.codec.has_missing();
    for (int64_t i = 0; i < lanes; ++i) {
      const Best& best = static_cast<const Best*>(states)[i];
      if (wants_positions) {
        const bool all_missing = has_missing && best.rank == Order::highest;
        static_cast<int64_t*>(results)[i] = all_missing ? -1 : best.position;
      } else {
        static_cast<Bits<Rank>*>(results)[i] = best.bits;
      }
    }
  }

  void whole_columns(const ReduceParams& params, const Block& block, void* states,
                     void* results) const override {
    if (!gives_position(params.op) || keys_.codec.has_missing() || block.rows > most_rows)
      return Reducer::whole_columns(params, block, states, results);
    const int64_t ahead = bytes_ahead(params, block, bytes_of<Rank>);
    for (const Span columns : Partition(block.columns, strip)) {
      Leaders leaders;
      find_leaders(part_of(block, {0, block.rows}, columns, bytes_of<Rank>), ahead, leaders);
      int64_t* positions = static_cast<int64_t*>(results) + columns.first;
      for (int64_t c = 0; c < columns.count; ++c) positions[c] = leaders.place(c);
    }
  }

 private:
  using Rank = typename Order::Rank;

  struct Best {
    int64_t position = -1;
    Rank rank = Order::highest;
    Bits<Rank> bits = 0;

    bool loses_to(Rank later) const { return (position < 0) | beats(later, rank); }
  };

  static constexpr int64_t strip = 4096 / bytes_of<Rank>;
  static constexpr int64_t most_rows = 124;  // whose places fit any rank

  /// The first extreme of each column of a strip.
  struct Leaders {
    Rank ranks[strip];
    Rank places[strip];

    HWY_INLINE int64_t place(int64_t column) const { return static_cast<int32_t>(places[column]); }
  };

  /// The elements, or their keys in `buffer`.
  HWY_INLINE Block ranked(const Block& elements, int64_t ahead, Rank* buffer) const {
    if (!keys_.make) return elements;
    keys_.make(keys_.codec, elements, ahead, buffer);
    return {reinterpret_cast<std::byte*>(buffer), elements.rows, elements.columns,
            elements.columns};
  }

  HWY_NOINLINE void find_leaders(const Block block, int64_t ahead, Leaders& leaders) const {
    Rank buffer[rows_at_once * strip];
    std::fill_n(leaders.ranks, block.columns, Order::highest);
    std::fill_n(leaders.places, block.columns, 0);
    for (const Span rows : Partition(block.rows, rows_at_once)) {
      const Block band = part_of(block, rows, {0, block.columns}, bytes_of<Rank>);
      lower_columns<rows_at_once>(order_, ranked(band, ahead, buffer), keys_.make ? 0 : ahead,
                                  leaders.ranks, leaders.places, rows.first);
    }
  }

  void across_strip(const Block block, int64_t ahead, int64_t first, Best* bests) const {
    Leaders leaders;
    find_leaders(block, ahead, leaders);
    // The winners are listed first, as a branch for each column would be mispredicted.
    uint16_t winners[strip];
    int64_t count = 0;
    for (int64_t c = 0; c < block.columns; ++c) {
      winners[count] = static_cast<uint16_t>(c);
      count += bests[c].loses_to(leaders.ranks[c]);
    }
    for (const int64_t c : std::span(winners, count)) {
      const int64_t place = leaders.place(c);
      bests[c] = {first + place, leaders.ranks[c], block.row<Bits<Rank>>(place)[c]};
    }
  }

  Order order_;
  DType input_;
  Keys keys_;
};

template <class T>
using Signed = std::make_signed_t<Bits<T>>;

template <class T>
constexpr Bits<T> sign_bit = Bits<T>{1} << (8 * sizeof(T) - 1);

void lend_truth(ReduceOp op, DType input, FunctionRef<void(const Reducer&)> use) {
  with_bits(input, [&]<class K>(K) {
    const auto mask = static_cast<Signed<K>>(Match::zero(input).mask);
    use(ExtremeValue(ByTruth<Signed<K>>{mask, op == ReduceOp::any}, DType::boolean));
  });
}

void lend_extreme(ReduceOp op, DType input, Missing missing, bool in_order,
                  FunctionRef<void(const Reducer&)> use) {
  const bool wants_largest = preference_of(op) == Preference::largest;
  if (input == DType::boolean && !missing) {
    if (gives_position(op)) return use(ExtremePlace(ByTruth<int8_t>{-1, wants_largest}, input));
    return lend_truth(wants_largest ? ReduceOp::any : ReduceOp::all, input, use);
  }
  with_type(ranked_as(input), [&]<class T>(T) {
    using K = Bits<T>;
    if (missing || Half<T>) {
      const Keys keys{{input, preference_of(op), missing}, make_keys<K, Floating<T>>};
      return use(ExtremePlace(ByValue<Signed<T>>{sign_bit<T>}, dtype_of<T>(), keys));
    }
    constexpr bool is_float = std::floating_point<T>;
    constexpr K rising = std::unsigned_integral<T> ? sign_bit<T> : 0;
    constexpr K falling = is_float ? sign_bit<T> : static_cast<K>(~rising);
    const ByValue<std::conditional_t<is_float, T, Signed<T>>> order{wants_largest ? falling
                                                                                  : rising};
    // Of zeros or NaNs that come out of order, only their positions tell which is the first.
    if (gives_position(op) || (is_float && !in_order)) return use(ExtremePlace(order, input));
    use(ExtremeValue(order, input));
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(lend_extreme);
HWY_EXPORT(lend_truth);

void with_extreme_reducer(ReduceOp op, DType input, Missing missing, bool in_order,
                          FunctionRef<void(const Reducer&)> use) {
  LX_DISPATCH(lend_extreme)(op, input, missing, in_order, use);
}

void with_truth_reducer(ReduceOp op, DType input, FunctionRef<void(const Reducer&)> use) {
  LX_DISPATCH(lend_truth)(op, input, use);
}

}  // namespace lx::cpu
#endif
