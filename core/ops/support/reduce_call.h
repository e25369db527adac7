#pragma once

#include <optional>

#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {

/// The arguments that all reductions share, checked.
class ReduceCall {
 public:
  ReduceCall(const Array& x, const std::optional<Dims>& axis, bool keepdims,
             const std::optional<Scalar>& skip)
      : x_(x),
        axes_(reduced_axes(axis, x.shape())),
        keepdims_(keepdims),
        missing_(missing_in(x.dtype(), skip)) {}

  Missing missing() const { return missing_; }
  Lines in_flat_order() const { return Lines::along(x_, axes_); }

  /// For reductions whose result does not depend on the order of the elements.
  Lines in_memory_order() const {
    Dims axes;
    for (const int64_t axis : x_.axis_order()) {
      if (axes_.contains(axis)) axes.push_back(axis);
    }
    return Lines::along(x_, axes);
  }

  /// That of the result.
  Dims shape() const {
    return keepdims_ ? collapsed_shape(axes_, x_.shape())
                     : x_.shape().pick(other_axes(axes_, x_.rank()));
  }

  void check_not_empty() const {
    if (is_empty()) {
      fail(Status::invalid_argument, "axes ", axes_, " of shape ", x_.shape(),
           " have no element to choose");
    }
  }

  /// Calls `compute` with the result, less the reduced axes. `of_nothing` is the result of an empty
  /// line.
  template <class Compute>
  Array run(DType dtype, const std::optional<Scalar>& of_nothing, const std::optional<Array>& out,
            const Compute& compute) const {
    if (!of_nothing) check_not_empty();
    const Dims kept = other_axes(axes_, x_.rank());
    return produce(out, {shape(), dtype, x_.device()}, {&x_}, [&](const Array& result) {
      if (is_empty() && of_nothing) return fill(result, *of_nothing);
      compute(keepdims_ ? result.view(0, x_.shape().pick(kept), result.strides().pick(kept))
                        : result);
    });
  }

  Array run_unordered(const Reduction& reduction, DType dtype, const Scalar& of_nothing,
                      const std::optional<Array>& out) const {
    return run(dtype, of_nothing, out, [&](const Array& result) {
      backend(x_).reduce(reduction, in_memory_order(), missing_, result);
    });
  }

 private:
  bool is_empty() const { return x_.shape().pick(axes_).contains(0); }

  const Array& x_;
  Dims axes_;
  bool keepdims_;
  Missing missing_;
};

}  // namespace lx::ops
