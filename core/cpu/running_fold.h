#pragma once

#include "cpu/fold.h"
#include "math/box.h"

namespace lx::cpu {

/// The states of some lines, while their boxes go by in any order. Each box is folded by the
/// ordinary driver, and its states merged into those of the boxes before.
class RunningFold {
 public:
  /// One tiling serves all the boxes, so that their lanes agree. `model` is as large as any.
  RunningFold(const ReducePlan& plan, const Lines& model);

  /// `part` is a box of `line_shape` on each line.
  void add(const Lines& x, const Box& part, const Dims& line_shape);
  void finish(const Array& out) const;

 private:
  States states() const { return {states_.data(), group_bytes_}; }

  const ReducePlan& plan_;
  LineTiling tiling_;
  int64_t group_bytes_;
  Buffer<std::byte> states_;
  bool is_empty_ = true;
};

}  // namespace lx::cpu
