#include <array>
#include <cmath>
#include <limits>

#include "math/reduction.h"
#include "ops/support/reduce_call.h"

namespace lx::ops {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double checked_number(const Scalar& value, const char* name) {
  if (std::isnan(value.real()))
    fail(Status::invalid_argument, name, " is ", value, ", but must be a number");
  return value.real();
}

Array spread(ReduceOp op, const ReduceCall& call, const Scalar& correction, DType input,
             const std::optional<Array>& out) {
  return call.run_unordered({op, checked_number(correction, "correction")}, statistic_dtype(input),
                            Scalar(std::numeric_limits<double>::quiet_NaN()), out);
}

/// `any` is this count, in a bool.
Array nonzero_count(const ReduceCall& call, DType dtype, const std::optional<Array>& out) {
  return call.run_unordered({ReduceOp::any}, dtype, Scalar(false), out);
}

Array normalized(const Array& x, std::optional<int64_t> axis, bool logarithm,
                 const std::optional<Array>& out) {
  const Axis along(x, axis);
  const ResultSpec spec{.shape = x.shape(),
                        .dtype = is_float(x.dtype()) ? x.dtype() : DType::float64,
                        .device = x.device(),
                        .axis_order = layout_like(std::array{&x}),
                        .works_in_place = true};
  return produce(out, spec, {&x}, [&](const Array& result) {
    const Dims axes = axis ? Dims{along.first()} : x.axis_order();
    backend(x).softmax(Lines::along(x, axes), logarithm, Lines::along(result, axes));
  });
}

}  // namespace

Array prod(const Array& x, const std::optional<Dims>& axis, std::optional<DType> dtype,
           bool keepdims, const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return ReduceCall(x, axis, keepdims, skip)
      .run_unordered({ReduceOp::product}, sum_dtype(x.dtype(), dtype, out), Scalar(1.0), out);
}

Array var(const Array& x, const std::optional<Dims>& axis, const Scalar& correction, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return spread(ReduceOp::variance, {x, axis, keepdims, skip}, correction, x.dtype(), out);
}

Array std(const Array& x, const std::optional<Dims>& axis, const Scalar& correction, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return spread(ReduceOp::deviation, {x, axis, keepdims, skip}, correction, x.dtype(), out);
}

Array count_nonzero(const Array& x, const std::optional<Dims>& axis, bool keepdims,
                    const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return nonzero_count({x, axis, keepdims, skip}, DType::int64, out);
}

Array vector_norm(const Array& x, const std::optional<Dims>& axis, bool keepdims, const Scalar& ord,
                  const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  const ReduceCall call(x, axis, keepdims, skip);
  const double order = checked_number(ord, "ord");
  const DType dtype = statistic_dtype(x.dtype());
  if (order == 0) return nonzero_count(call, dtype, out);
  return call.run_unordered({ReduceOp::norm, order}, dtype, Scalar(order > 0 ? 0 : infinity), out);
}

Array logsumexp(const Array& x, const std::optional<Dims>& axis, bool keepdims,
                const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return ReduceCall(x, axis, keepdims, skip)
      .run_unordered({ReduceOp::log_sum_exp}, statistic_dtype(x.dtype()), Scalar(-infinity), out);
}

Array softmax(const Array& x, std::optional<int64_t> axis, const std::optional<Array>& out) {
  return normalized(x, axis, false, out);
}

Array log_softmax(const Array& x, std::optional<int64_t> axis, const std::optional<Array>& out) {
  return normalized(x, axis, true, out);
}

}  // namespace lx::ops
