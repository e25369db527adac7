#pragma once

#include <cstdint>

#include "backend/backend.h"
#include "backend/grid.h"
#include "runtime/function_ref.h"

namespace lx::cpu {

/// What one reduction asks of its reducer.
struct ReduceParams {
  ReduceOp op = ReduceOp::sum;
  int64_t length = 0;
  KeyCodec codec{};                    // for extremes
  Match wanted = Match::everything();  // counts take what is wanted and not missing
  Match missing = Match::nothing();
};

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

  virtual DType result_dtype(ReduceOp op) const = 0;
  virtual void finish(const ReduceParams& params, const void* states, int64_t lanes,
                      void* results) const = 0;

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
/// For min, max, argmin and argmax.
const Reducer& extreme_reducer(DType dtype);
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
