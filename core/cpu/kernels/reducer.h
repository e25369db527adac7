#pragma once

#include <cstdint>

#include "backend/backend.h"
#include "backend/grid.h"
#include "cpu/kernels/prefetch.h"
#include "runtime/function_ref.h"

namespace lx::cpu {

/// What one reduction asks of its reducer.
struct ReduceParams {
  ReduceOp op = ReduceOp::sum;
  int64_t length = 0;
  Match wanted = Match::everything();  // counts take what is wanted and not missing
  Match missing = Match::nothing();
  bool asks_whether = false;  // all that matters of a count is whether it is 0
};

/// Kernels that go across take this many rows at once. More streams would evict each other where
/// rows are a power of two apart.
inline constexpr int64_t rows_at_once = 4;

inline Block part_of(const Block& block, Span rows, Span columns, int64_t item_bytes) {
  return {block.data + (rows.first * block.pitch + columns.first) * item_bytes, rows.count,
          columns.count, block.pitch};
}

/// How far beyond the rows of a block the memory lies that is soon to be read. That is further down
/// the columns, unless those are so short that the block's neighbour comes first.
inline int64_t bytes_ahead(const ReduceParams& params, const Block& block, int64_t item_bytes,
                           int64_t least_rows = rows_at_once) {
  if (params.length <= block.rows && !block.is_packed()) return prefetch_distance;
  const int64_t rows = std::max(least_rows, prefetch_distance / (block.columns * item_bytes));
  // A little to the side, or with a pitch of 2^n it would evict the very lines that are being read.
  return rows * block.pitch * item_bytes + 4 * cache_line_bytes;
}

/// Folds blocks into running states, one per lane. `first` is the position of a block on its lines.
class Reducer {
 public:
  virtual int64_t state_bytes() const = 0;
  virtual void start(void* states, int64_t lanes) const = 0;
  virtual void along(const ReduceParams& params, const Block& block, int64_t first,
                     void* states) const = 0;
  virtual void across(const ReduceParams& params, const Block& block, int64_t first,
                      void* states) const = 0;
  /// Folds in the states of a later part of the same lines, or of any other part that has been
  /// renumbered.
  virtual void merge(void* states, const void* later, int64_t lanes) const = 0;
  /// For the states of a part whose positions count from its own start.
  virtual void renumber(void* /*states*/, int64_t /*lanes*/,
                        FunctionRef<int64_t(int64_t)> /*position_in_line*/) const {}
  /// Whether nothing later on any of these lines can change its result.
  virtual bool is_settled(const ReduceParams&, const void* /*states*/, int64_t /*lanes*/) const {
    return false;
  }

  virtual DType result_dtype(ReduceOp op) const = 0;
  virtual void finish(const ReduceParams& params, const void* states, int64_t lanes,
                      void* results) const = 0;

  /// Gives the results of a block's columns, which are whole lines. It may use `states`.
  virtual void whole_columns(const ReduceParams& params, const Block& block, void* states,
                             void* results) const {
    start(states, block.columns);
    across(params, block, 0, states);
    finish(params, states, block.columns, results);
  }

  /// Gives the results of whole lines that lie one after another, with no states between.
  using ShortLines = void (*)(const void* elements, int64_t lines, void* results);
  /// Null if there is no such kernel for this reduction.
  virtual ShortLines short_lines(const ReduceParams&) const { return nullptr; }

 protected:
  ~Reducer() = default;
};

/// For sum and mean, but not of half precision. A state is a double for floats, and otherwise a
/// 64-bit integer.
const Reducer& sum_reducer(DType dtype);
/// For count, any and all.
const Reducer& count_reducer(DType dtype);
/// For min, max, argmin and argmax. The reducer reads `input`, or with missing elements
/// `ranked_as(input)`. `in_order` promises that no state will be renumbered.
void with_extreme_reducer(ReduceOp op, DType input, Missing missing, bool in_order,
                          FunctionRef<void(const Reducer&)> use);
/// For any and all, into a bool and with no missing elements. The reducer reads `input`.
void with_truth_reducer(ReduceOp op, DType input, FunctionRef<void(const Reducer&)> use);
/// For integers, float32 and float64. A state is that of folds::Product.
const Reducer& product_reducer(DType dtype);
/// For folds::WideSum. The reducer reads `input`.
void with_wide_sum(DType input, double divisor, FunctionRef<void(const Reducer&)> use);
/// Calls `use(reducer, stand-in for missing elements)` for a statistic of `folds::with_fold`. The
/// reducer reads `statistic_dtype(input)`.
void with_statistic_reducer(const Reduction& reduction, DType input, Missing missing,
                            FunctionRef<void(const Reducer&, double)> use);
/// For the variance or deviation of integers of up to 16 bits, which the reducer reads as they are.
void with_integer_variance(const Reduction& reduction, DType input, Missing missing,
                           FunctionRef<void(const Reducer&)> use);
/// The same for 64-bit integers.
void with_long_variance(const Reduction& reduction, DType input, Missing missing,
                        FunctionRef<void(const Reducer&)> use);

/// A reducer whose state is one running total.
template <class Total>
class TotalReducer : public Reducer {
 public:
  int64_t state_bytes() const final { return bytes_of<Total>; }
  void start(void* states, int64_t lanes) const final {
    std::fill_n(static_cast<Total*>(states), lanes, 0);
  }
  void merge(void* states, const void* later, int64_t lanes) const final {
    for (int64_t i = 0; i < lanes; ++i)
      static_cast<Total*>(states)[i] += static_cast<const Total*>(later)[i];
  }

 protected:
  ~TotalReducer() = default;
};

/// A reducer whose states are those of a fold, as math/reduction.h describes one.
template <class Fold>
class FoldReducer : public Reducer {
 public:
  using State = typename Fold::State;
  using Result = decltype(Fold{}.finalize(State{}));

  constexpr explicit FoldReducer(const Fold& fold = {}) : fold_(fold) {}

  int64_t state_bytes() const final { return bytes_of<State>; }
  void start(void* states, int64_t lanes) const final {
    std::fill_n(static_cast<State*>(states), lanes, fold_.identity());
  }
  void merge(void* states, const void* later, int64_t lanes) const final {
    auto* earlier = static_cast<State*>(states);
    for (int64_t i = 0; i < lanes; ++i)
      earlier[i] = fold_.combine(earlier[i], static_cast<const State*>(later)[i]);
  }
  DType result_dtype(ReduceOp) const final { return dtype_of<Result>(); }
  void finish(const ReduceParams&, const void* states, int64_t lanes, void* results) const final {
    for (int64_t i = 0; i < lanes; ++i)
      static_cast<Result*>(results)[i] = fold_.finalize(static_cast<const State*>(states)[i]);
  }

 protected:
  ~FoldReducer() = default;

  Fold fold_;
};

}  // namespace lx::cpu
