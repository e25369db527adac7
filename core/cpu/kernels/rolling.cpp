// Folds of windows, as math/window_blocks.h cuts them. Each step of a fold waits for the one
// before, so vectors span lanes. A block's suffixes are kept in the cache until its prefixes meet
// them.
#include "cpu/kernels/rolling.h"

#include <algorithm>
#include <cstring>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"

// Spares a short loop its checks for overlap.
#ifdef __clang__
#define LX_INDEPENDENT_LANES
#else
#define LX_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/rolling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

/// Rows of states, member by member, so that a vector loads one member of many lanes. The members
/// of a state are equally wide.
template <class State>
class StateRows {
 public:
  StateRows(std::byte* data, int64_t lanes) : data_(data), lanes_(lanes) {}

  /// Those from this row on.
  StateRows from(int64_t row) const { return {data_ + row * lanes_ * bytes_of<State>, lanes_}; }

  HWY_INLINE State get(int64_t lane) const {
    State state;
#pragma GCC unroll 4
    for (int64_t m = 0; m < members; ++m)
      std::memcpy(reinterpret_cast<std::byte*>(&state) + m * width, place(m, lane), width);
    return state;
  }

  HWY_INLINE void set(int64_t lane, State state) const {
#pragma GCC unroll 4
    for (int64_t m = 0; m < members; ++m)
      std::memcpy(place(m, lane), reinterpret_cast<const std::byte*>(&state) + m * width, width);
  }

 private:
  static constexpr int64_t width = alignof(State);
  static constexpr int64_t members = bytes_of<State> / width;

  HWY_INLINE std::byte* place(int64_t member, int64_t lane) const {
    return data_ + (member * lanes_ + lane) * width;
  }

  std::byte* data_;
  int64_t lanes_;
};

template <class Fold, class T>
class KernelOf final : public RollingKernel {
 public:
  explicit KernelOf(const Fold& fold) : fold_(fold) {}

  int64_t state_bytes() const override { return bytes_of<State>; }

  void start(std::byte* states, int64_t lanes) const override {
    std::fill_n(reinterpret_cast<State*>(states), lanes, fold_.identity());
  }

  void combine(const std::byte* earlier, const std::byte* later, std::byte* out,
               int64_t lanes) const override {
    for (int64_t lane = 0; lane < lanes; ++lane)
      reinterpret_cast<State*>(out)[lane] = fold_.combine(of(earlier)[lane], of(later)[lane]);
  }

  void total(const Block& elements, std::byte* out, std::byte* scratch) const override {
    if constexpr (is_wide) {
      if (are_plain(elements)) return plain().total(elements, out, scratch);
    }
    const int64_t lanes = elements.columns;
    const Rows totals(scratch, lanes);
    clear(totals, lanes);
    for (int64_t r = 0; r < elements.rows; ++r) append(totals, elements.row<T>(r), lanes);
    for (int64_t lane = 0; lane < lanes; ++lane)
      reinterpret_cast<State*>(out)[lane] = totals.get(lane);
  }

  void roll(const WindowBlocks& blocks, const Edges& edges, const std::byte* middles,
            const Block& results, std::byte* scratch) const override {
    const int64_t lanes = results.columns;
    if constexpr (is_wide) {
      const bool plain_middles =
          !middles || std::all_of(of(middles), of(middles) + lanes, Fold::is_plain);
      if (plain_middles && are_plain(edges.leaving) && are_plain(edges.entering))
        return plain().roll(blocks, edges, middles, results, scratch);
    }
    const Rows prefix(scratch, lanes);
    const Rows suffixes = prefix.from(1);
    const int64_t leaving = blocks.slides() ? blocks.length : 0;
    clear(suffixes.from(leaving), lanes);
    for (int64_t lane = 0; middles && lane < lanes; ++lane)
      suffixes.from(leaving).set(lane, of(middles)[lane]);

    for (const Span block : Partition(results.rows, blocks.length)) {
      for (int64_t r = leaving - 1; r >= 0; --r)
        prepend(edges.leaving.row<T>(block.first + r), suffixes.from(r), lanes);
      clear(prefix, lanes);
      for (int64_t r = 0, entered = 0; r < block.count; ++r) {
        for (; entered < blocks.lead + r; ++entered)
          append(prefix, edges.entering.row<T>(block.first + entered), lanes);
        if (const auto* upcoming = reinterpret_cast<const T*>(edges.upcoming))
          prefetch_beyond(upcoming + (block.first + r) * lanes, lanes, 0);
        conclude(suffixes.from(std::min(r, leaving)), prefix, results.row<Result>(block.first + r),
                 lanes);
      }
    }
  }

 private:
  using State = typename Fold::State;
  using Rows = StateRows<State>;
  using Result = decltype(std::declval<Fold>().finalize(State{}));

  /// Its loops do not vectorize, so the plain fold stands in wherever that gives the same.
  static constexpr bool is_wide = std::same_as<Fold, folds::WideVariance>;

  auto plain() const { return KernelOf<folds::Variance, T>(fold_.plain); }

  static bool are_plain(const Block& elements) {
    uint64_t found = 0;
    for (int64_t r = 0; r < elements.rows; ++r) {
      const double* row = elements.row<double>(r);
      for (int64_t lane = 0; lane < elements.columns; ++lane) {
        const double size = std::abs(row[lane]);
        found |= uint64_t{size > Fold::greatest_plain} |
                 (uint64_t{size < Fold::least_plain} & uint64_t{size != 0});
      }
    }
    return found == 0;
  }

  static const State* of(const std::byte* states) { return reinterpret_cast<const State*>(states); }

  // Each of these has a copy of the fold, which its stores cannot be taken to change.

  HWY_INLINE void clear(Rows states, int64_t lanes) const {
    const State identity = fold_.identity();
    LX_INDEPENDENT_LANES
    for (int64_t lane = 0; lane < lanes; ++lane) states.set(lane, identity);
  }

  HWY_INLINE void append(Rows states, const T* elements, int64_t lanes) const {
    const Fold fold = fold_;
    LX_INDEPENDENT_LANES
    for (int64_t lane = 0; lane < lanes; ++lane)
      states.set(lane, fold.combine(states.get(lane), fold.lift(elements[lane])));
  }

  /// Makes a row of suffixes from the next.
  HWY_INLINE void prepend(const T* elements, Rows suffixes, int64_t lanes) const {
    const Fold fold = fold_;
    const Rows next = suffixes.from(1);
    LX_INDEPENDENT_LANES
    for (int64_t lane = 0; lane < lanes; ++lane)
      suffixes.set(lane, fold.combine(fold.lift(elements[lane]), next.get(lane)));
  }

  HWY_INLINE void conclude(Rows suffixes, Rows prefixes, Result* results, int64_t lanes) const {
    const Fold fold = fold_;
    LX_INDEPENDENT_LANES
    for (int64_t lane = 0; lane < lanes; ++lane)
      results[lane] = fold.finalize(fold.combine(suffixes.get(lane), prefixes.get(lane)));
  }

  Fold fold_;
};

void visit_kernel(const Reduction& reduction, DType input, Missing missing, int64_t window,
                  DType result, RollingVisitor visit) {
  folds::with_window_fold(
      reduction, input, missing, window, result,
      [&]<class Fold, class T>(const Fold& fold, T, const folds::FoldDTypes& dtypes) {
        visit(KernelOf<Fold, T>(fold), dtypes);
      });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(visit_kernel);

void with_rolling_kernel(const Reduction& reduction, DType input, Missing missing, int64_t window,
                         DType result, RollingVisitor visit) {
  LX_DISPATCH(visit_kernel)(reduction, input, missing, window, result, visit);
}

}  // namespace lx::cpu
#endif
