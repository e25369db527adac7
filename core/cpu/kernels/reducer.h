#pragma once

#include <cstdint>

#include "exec/backend.h"
#include "exec/grid.h"

namespace lx::cpu {

/// What one reduction asks of its reducer.
struct Question {
  ReduceOp op = ReduceOp::sum;
  int64_t length = 0;
  Ranking ranking{};                   // for extremes
  Match wanted = Match::everything();  // counts take what is wanted and not missing
  Match missing = Match::nothing();
};

/// Folds blocks into running states, one per lane. `first` is the position of a block on its lines.
class Reducer {
 public:
  virtual int64_t state_bytes() const = 0;
  virtual void start(void* states, int64_t lanes) const = 0;
  virtual void along(const Question& question, const Block& block, int64_t first,
                     void* states) const = 0;
  virtual void across(const Question& question, const Block& block, int64_t first,
                      void* states) const = 0;
  /// Folds in the states of a later part of the same lines.
  virtual void merge(void* states, const void* later, int64_t lanes) const = 0;

  virtual DType result_dtype(ReduceOp op) const = 0;
  virtual void finish(const Question& question, const void* states, int64_t lanes,
                      void* results) const = 0;

 protected:
  ~Reducer() = default;
};

/// For sum and mean. A state is a double for floats, and otherwise a 64-bit integer.
const Reducer& sum_reducer(DType dtype);
/// For count, any and all.
const Reducer& count_reducer(DType dtype);
/// For min, max, argmin and argmax.
const Reducer& extreme_reducer(DType dtype);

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

}  // namespace lx::cpu
