// What rules and the backward pass do to gradients. A broadcast stays a view wherever it can.
#pragma once

#include "array/views.h"
#include "grad/tape.h"

namespace lx::grad {

/// The pullback of an input that the result only copies, broadcasts or converts.
inline Array unchanged_gradient(const Array& g) { return g; }

/// Zeros to write into.
Array zeros_for(const ArrayMeta& meta);
/// One value, broadcast.
Array constant(double value, const ArrayMeta& meta);

Array converted(const Array& x, DType dtype);
Array scaled(const Array& x, double factor);

/// g summed over the axes along which an array of this shape would be broadcast to it, keeping
/// them.
Array summed_to(const Array& g, const Dims& shape, DType dtype);
/// A pullback's result as the gradient of its input.
Array conformed(const Array& g, const ArrayMeta& input);

}  // namespace lx::grad
