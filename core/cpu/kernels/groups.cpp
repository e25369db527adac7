// Elements join the states of their groups in one read. Neighbours of one group would wait for each
// other, so where those are common they take turns at several copies of its state.
#include "cpu/kernels/groups.h"

#include <array>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/groups.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t strip_length = 128;
constexpr int64_t turns = 4;
constexpr int64_t few_groups = 32;

HWY_INLINE int64_t checked_key(int64_t key, int64_t groups) {
  if (HWY_UNLIKELY(static_cast<uint64_t>(key) >= static_cast<uint64_t>(groups)))
    folds::refuse_key(Scalar(key), groups);
  return key;
}

HWY_INLINE bool lies_in(Span owned, int64_t key) {
  return static_cast<uint64_t>(key - owned.first) < static_cast<uint64_t>(owned.count);
}

/// One that most of a strip is likely to have, if three samples suggest it.
HWY_INLINE std::optional<int64_t> crowded_key(const int64_t* keys, int64_t count) {
  const int64_t first = keys[0], middle = keys[count / 2], last = keys[count - 1];
  if (middle == first || middle == last) return middle;
  return first == last ? std::optional(first) : std::nullopt;
}

template <class Fold, class T>
class FoldByGroups final : public GroupReducer {
  using State = typename Fold::State;

 public:
  FoldByGroups(const Fold& fold, const folds::FoldDTypes& given)
      : GroupReducer(given, sizeof(State)), fold_(fold) {}

  void start(void* states, int64_t count) const override {
    std::fill_n(static_cast<State*>(states), count, Fold::identity());
  }

  void merge(void* states, const void* later, int64_t count) const override {
    auto* __restrict table = static_cast<State*>(states);
    for (int64_t i = 0; i < count; ++i)
      table[i] = Fold::combine(table[i], static_cast<const State*>(later)[i]);
  }

  void finish(const void* states, int64_t count, void* results) const override {
    const Fold fold = fold_;
    auto* __restrict values = static_cast<decltype(fold.finalize(State{}))*>(results);
    for (int64_t i = 0; i < count; ++i)
      values[i] = fold.finalize(static_cast<const State*>(states)[i]);
  }

  void add_line(const void* elements, const TileKeys& tile, void* states) const override {
    const auto* x = static_cast<const T*>(elements);
    auto* table = static_cast<State*>(states);
    const int64_t groups = tile.groups;
    if (groups <= few_groups && std::ssize(tile.keys) >= 8 * turns * groups)
      return add_to_few(x, tile, table);
    for (const Span strip : Partition(std::ssize(tile.keys), strip_length)) {
      const int64_t* keys = &tile.keys[strip.first];
      if (const std::optional<int64_t> crowded = crowded_key(keys, strip.count)) {
        add_to_crowded(x + strip.first, keys, strip.count, checked_key(*crowded, groups), groups,
                       table);
      } else {
        add_strip(x + strip.first, keys, strip.count,
                  [=](int64_t key, int64_t) { return table + checked_key(key, groups); });
      }
    }
  }

  void add_line_sifted(const void* elements, const TileKeys& tile, void* states) const override {
    constexpr int64_t sifted_length = 1024;
    constexpr int64_t ahead = 32;
    const Fold fold = fold_;
    const auto [all_keys, groups, owned] = tile;
    auto* table = static_cast<State*>(states);
    for (const Span part : Partition(std::ssize(all_keys), sifted_length)) {
      int64_t keys[sifted_length];
      T kept[sifted_length];
      int64_t count = 0;
      for (int64_t i = part.first; i < part.end(); ++i) {
        const int64_t key = checked_key(all_keys[i], groups);
        keys[count] = key;
        kept[count] = static_cast<const T*>(elements)[i];
        count += lies_in(owned, key);
      }
      for (int64_t i = -ahead; i < count; ++i) {
        if (i + ahead < count) __builtin_prefetch(table + keys[i + ahead], 1);
        if (i >= 0) table[keys[i]] = Fold::combine(table[keys[i]], fold.lift(kept[i]));
      }
    }
  }

  void add_rows(const Block& elements, const TileKeys& tile, void* states) const override {
    constexpr int64_t ahead = 8;
    const Fold fold = fold_;
    const auto [keys, groups, owned] = tile;
    const int64_t lanes = elements.columns;
    const int64_t prefetched = std::min(lanes, 4 * cache_line_bytes / bytes_of<State>);
    auto* table = static_cast<State*>(states);
    for (int64_t r = 0; r < elements.rows; ++r) {
      const int64_t later = checked_key(keys[std::min(r + ahead, elements.rows - 1)], groups);
      if (lies_in(owned, later))
        prefetch_beyond<Cache::first>(table + later * lanes, prefetched, 0);
      const int64_t key = checked_key(keys[r], groups);
      if (!lies_in(owned, key)) continue;
      const T* x = elements.row<const T>(r);
      State* __restrict row = table + key * lanes;
      for (int64_t lane = 0; lane < lanes; ++lane)
        row[lane] = Fold::combine(row[lane], fold.lift(x[lane]));
    }
  }

  void add_segments(const void* elements, Span positions, const int64_t* ends,
                    void* states) const override {
    constexpr int64_t long_segment = 64;
    const Fold fold = fold_;
    const auto* x = static_cast<const T*>(elements);
    auto* state = static_cast<State*>(states);
    for (int64_t at = 0; at < positions.count; ++state) {
      const int64_t end = std::min(*ends++ - positions.first, positions.count);
      State total = *state;
      if (end - at >= long_segment) {
        total = Fold::combine(total, state_of(x + at, end - at));
      } else {
        for (int64_t i = at; i < end; ++i) total = Fold::combine(total, fold.lift(x[i]));
      }
      *state = total;
      at = end;
    }
  }

 private:
  /// Adds each element to `*state_for(its key, its turn)`.
  template <class StateFor>
  HWY_INLINE void add_strip(const T* x, const int64_t* keys, int64_t count,
                            const StateFor state_for) const {
    // Longer bursts of prefetches would wait for each other.
    constexpr int64_t run = 32;
    // Lifting to a single word vectorizes in a loop of its own.
    constexpr bool lifts_first = sizeof(State) <= 8;
    const Fold fold = fold_;
    const auto add = [&](int64_t key, int64_t turn, const State& term) {
      State* state = state_for(key, turn);
      *state = Fold::combine(*state, term);
    };
    for (; count >= run; count -= run, x += run, keys += run) {
      prefetch_beyond(x, run);
      prefetch_beyond(keys, run);
      State lifted[run];
      for (int64_t i = 0; i < (lifts_first ? run : 0); ++i) lifted[i] = fold.lift(x[i]);
#pragma GCC unroll 4
      for (int64_t i = 0; i < run; ++i)
        add(keys[i], i & (turns - 1), lifts_first ? lifted[i] : fold.lift(x[i]));
    }
#pragma GCC unroll 1
    for (int64_t i = 0; i < count; ++i) add(keys[i], 0, fold.lift(x[i]));
  }

  void add_to_few(const T* x, const TileKeys& tile, State* table) const {
    const int64_t groups = tile.groups;
    State copies[turns][few_groups];
    for (State* copy : copies) start(copy, groups);
    for (const Span strip : Partition(std::ssize(tile.keys), strip_length)) {
      add_strip(x + strip.first, &tile.keys[strip.first], strip.count,
                [&copies, groups](int64_t key, int64_t turn) {
                  return &copies[turn][checked_key(key, groups)];
                });
    }
    for (const State* copy : copies) merge(table, copy, groups);
  }

  void add_to_crowded(const T* x, const int64_t* keys, int64_t count, int64_t crowded,
                      int64_t groups, State* table) const {
    State copies[turns];
    start(copies, turns);
    add_strip(x, keys, count, [&copies, crowded, groups, table](int64_t key, int64_t turn) {
      // Indexing leaves no branch to guess.
      State* const choices[] = {table + checked_key(key, groups), copies + turn};
      return choices[key == crowded];
    });
    for (const State& copy : copies) table[crowded] = Fold::combine(table[crowded], copy);
  }

  State state_of(const T* x, int64_t count) const {
    constexpr int64_t lanes = std::max<int64_t>(16, cache_line_bytes / bytes_of<State>);
    const Fold fold = fold_;
    State parts[lanes];
    start(parts, lanes);
    int64_t i = 0;
    for (; i + lanes <= count; i += lanes) {
      prefetch_beyond(x + i, lanes);
#pragma omp simd
      for (int64_t lane = 0; lane < lanes; ++lane)
        parts[lane] = Fold::combine(parts[lane], fold.lift(x[i + lane]));
    }
    for (int64_t lane = 0; i + lane < count; ++lane)
      parts[lane] = Fold::combine(parts[lane], fold.lift(x[i + lane]));
    for (int64_t half = lanes / 2; half > 0; half /= 2) merge(parts, parts + half, half);
    return parts[0];
  }

  Fold fold_;
};

void lend_group_reducer(const Reduction& reduction, DType input, Missing missing,
                        FunctionRef<void(const GroupReducer&)> use) {
  folds::with_group_fold(reduction, input, missing,
                         [&]<class Fold, class T>(const Fold& fold, T, const auto& dtypes) {
                           use(FoldByGroups<Fold, T>(fold, dtypes));
                         });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(lend_group_reducer);

void with_group_reducer(const Reduction& reduction, DType input, Missing missing,
                        FunctionRef<void(const GroupReducer&)> use) {
  LX_DISPATCH(lend_group_reducer)(reduction, input, missing, use);
}

}  // namespace lx::cpu
#endif
