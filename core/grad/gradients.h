// What rules and the backward pass do to gradients. A broadcast stays a view wherever it can.
#pragma once

#include <optional>

#include "array/views.h"
#include "grad/tape.h"
#include "ops/arguments.h"

namespace lx::grad {

/// Zeros to write into.
Array zeros_for(const Outline& outline);
/// One value, broadcast.
Array constant(double value, const Outline& outline);

/// x with extent 1 on each axis along which it only repeats.
Array unrepeated(const Array& x);
Array converted(const Array& x, DType dtype);
Array scaled(const Array& x, double factor);

/// Undoes `permuted`.
Array unpermuted(const Array& x, const Dims& axes);

/// g summed over the axes along which an array of this shape would be broadcast to it, keeping
/// them.
Array summed_to(const Array& g, const Dims& shape, DType dtype);
/// A pullback's result as the gradient of its input.
Array conformed(const Array& g, const Outline& input);

/// Adds g to a total of its shape, in the memory of either if nothing else uses that.
void accumulate(std::optional<Array>& total, Array g);

/// The axes that a reduction took away, in order, and its result with them back at extent 1.
Dims reduced_axes(const std::optional<Dims>& axis, const Dims& shape);
Array unreduced(const Array& result, const Dims& shape, const std::optional<Dims>& axis);

}  // namespace lx::grad
