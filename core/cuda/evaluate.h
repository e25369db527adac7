// Computing an expression into memory.
#pragma once

#include "cuda/plan.h"

namespace lx::cuda {

/// False, with nothing done, if the interpreter cannot hold the expression.
[[nodiscard]] bool try_evaluate(const Gpu& gpu, const Expression& x, const Array& out);
/// For at most one function, of arrays in memory.
void evaluate(const Gpu& gpu, const Expression& x, const Array& out);

/// Other pieces of x to take for those of a plan, unless `numbers` is null.
struct PickedPieces {
  const int64_t* numbers = nullptr;  // for each piece of each line
  int64_t line_length = 0;           // of x
};

/// It stores x if there is no other way.
void evaluate_pieces(const Gpu& gpu, const Plan& plan, const Input& x, const Operand& out,
                     PickedPieces picked = {});

/// Calls `visit(T{})` with the type that a copy casts to: whatever byte a foreign true had, its
/// copy is 1.
template <class Visitor>
void with_copied_type(DType dtype, const Visitor& visit) {
  dtype == DType::boolean ? visit(Bool{}) : with_bits(dtype, visit);
}

}  // namespace lx::cuda
