// An elementwise function over a run of elements, for any dtypes that it takes.
#pragma once

#include <cstdint>

#include "cpu/kernels/convert.h"
#include "cpu/kernels/map.h"

namespace lx::cpu {

/// Half precision goes through float32 in short pieces, or for a costly function of one value, is
/// looked up among all its 65,536 results, which have the same bits.
class MapKernel {
 public:
  MapKernel() = default;
  /// For operands that are seen as `first` and `last`, and `elements` of them in all.
  MapKernel(MapOp op, DType first, DType last, int64_t elements);

  /// `out` may be exactly one of the inputs.
  void operator()(const void* const* inputs, void* out, int64_t count) const {
    if (!widen_) return loop_(inputs, out, count);
    table_ ? look_up(inputs[0], out, count) : run_widened(inputs, out, count);
  }

 private:
  void run_widened(const void* const* inputs, void* out, int64_t count) const;
  void look_up(const void* input, void* out, int64_t count) const;
  /// One is kept for the life of the process, for each function and dtype that needs it.
  const uint16_t* table_of(MapOp op, DType half) const;

  MapLoop loop_ = nullptr;
  ConvertKernel widen_ = nullptr;
  ConvertKernel round_ = nullptr;  // null for a bool result
  const uint16_t* table_ = nullptr;
  int64_t arity_ = 0;
};

}  // namespace lx::cpu
