// Elementwise functions of half-precision values, from their float32 kernels.
#pragma once

#include <cstdint>

#include "cpu/kernels/convert.h"
#include "cpu/kernels/map.h"
#include "runtime/scratch.h"

namespace lx::cpu {

/// A kernel for a half dtype, which takes short pieces through float32.
class WidenedFunction {
 public:
  /// `result` is `half`, for which `wide` gives float32, or bool.
  WidenedFunction(MapLoop wide, DType half, DType result, int64_t arity);

  void operator()(const void* const* inputs, void* out, int64_t count) const;

 private:
  MapLoop wide_;
  ConvertKernel widen_;
  ConvertKernel round_;  // null for a bool result
  int64_t arity_;
};

/// The same bits for a function of one value, looked up among all its 65,536 results.
class TabulatedFunction {
 public:
  static constexpr int64_t entries = 1 << 16;

  explicit TabulatedFunction(const WidenedFunction& function);

  void operator()(const void* const* inputs, void* out, int64_t count) const;

 private:
  Buffer<uint16_t> table_{entries};
};

}  // namespace lx::cpu
