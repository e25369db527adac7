// The first half of a reduction, and running sums, which other primitives are built on.
#pragma once

#include "cuda/plan.h"

namespace lx::cuda {

/// What sums of a dtype, and of an element type, are carried in.
constexpr DType total_dtype(DType dtype) {
  return is_float(dtype) ? DType::float64 : DType::uint64;
}

template <class T>
using Total = std::conditional_t<Floating<T>, double, uint64_t>;

/// These write one result for each piece of the plan to a line of `out`.
void sum_pieces(const Gpu& gpu, const Plan& plan, const Input& x, const Operand& out);
void rank_pieces(const Gpu& gpu, const Plan& plan, const Input& x, const KeyCodec& codec,
                 const Operand& out);

/// `out` may be x. Both are seen as the same integer dtype.
void scan_lines(const Gpu& gpu, const Batch& batch, int64_t length, const Input& x,
                const Operand& out);

}  // namespace lx::cuda
