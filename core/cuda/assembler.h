#pragma once

#include <optional>

#include "cuda/bytecode.h"
#include "cuda/input.h"

namespace lx::cuda {

/// What computes x, and then stores it to `out` if that is given. None if that is too long, or
/// needs too many values at once. One function of arrays in memory always fits.
std::optional<Bytecode> assemble(const Input& x, const Operand* out);

/// For a kernel that works on the elements, at least `quads` at a time. It stores x if there is no
/// other way.
Bytecode assemble_for_consumer(const Input& x, const Operand* out = nullptr, int quads = 1);

/// Whether x needs the interpreter that has every function.
bool needs_bulky_functions(const Input& x);

}  // namespace lx::cuda
