// What rules and the backward pass do to gradients. A broadcast stays a view wherever it can.
#pragma once

#include <optional>

#include "array/views.h"
#include "grad/tape.h"
#include "ops/arguments.h"
#include "ops/axes.h"
#include "ops/slabs.h"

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

/// The gradients that reach one array.
class Accumulator {
 public:
  /// Adds in the memory of either, if nothing else uses that.
  void add(Array g);
  /// None if nothing was added.
  std::optional<Array> total(DType dtype) const;

 private:
  std::optional<Array> total_;
  int64_t terms_ = 0;
};

/// A reduction's result, with the axes that it took away back at extent 1.
Array unreduced(const Array& result, const Dims& shape, const std::optional<Dims>& axis);

/// The gradient of a reduction of x, from that of a slab of whole lines. Where lines are short,
/// what a rule works out for each would otherwise take more memory than x.
Array by_lines(const Array& x, const std::optional<Dims>& axis,
               FunctionRef<Array(const ops::Slab&)> gradient_of);

}  // namespace lx::grad
