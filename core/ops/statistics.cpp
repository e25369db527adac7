#include <array>
#include <cmath>
#include <limits>

#include "exec/reduce_rules.h"
#include "exec/statistic.h"
#include "ops/reduction.h"

namespace lx::ops {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Array summarized(const Reduction& reduction, const Statistic& statistic, DType dtype,
                 double of_nothing, const std::optional<Array>& out) {
  return reduction.run(dtype, Scalar(of_nothing), out, [&](const Array& result) {
    backend(result).summarize(statistic, reduction.in_memory_order(), reduction.missing(), result);
  });
}

double checked_number(const Scalar& value, const char* name) {
  if (std::isnan(value.real()))
    fail(Status::invalid_argument, name, " is ", value, ", but must be a number");
  return value.real();
}

Array spread(Statistic::Kind kind, const Reduction& reduction, const Scalar& correction,
             DType input, const std::optional<Array>& out) {
  return summarized(reduction, {kind, checked_number(correction, "correction")},
                    summarized_as(input), std::numeric_limits<double>::quiet_NaN(), out);
}

/// `any` is this count, in a bool.
Array nonzero_count(const Reduction& reduction, DType dtype, const std::optional<Array>& out) {
  return reduction.run_unordered(ReduceOp::any, dtype, Scalar(false), out);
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
  return summarized({x, axis, keepdims, skip}, {Statistic::Kind::product},
                    sum_dtype(x.dtype(), dtype, out), 1, out);
}

Array var(const Array& x, const std::optional<Dims>& axis, const Scalar& correction, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return spread(Statistic::Kind::variance, {x, axis, keepdims, skip}, correction, x.dtype(), out);
}

Array std(const Array& x, const std::optional<Dims>& axis, const Scalar& correction, bool keepdims,
          const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return spread(Statistic::Kind::deviation, {x, axis, keepdims, skip}, correction, x.dtype(), out);
}

Array count_nonzero(const Array& x, const std::optional<Dims>& axis, bool keepdims,
                    const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return nonzero_count({x, axis, keepdims, skip}, DType::int64, out);
}

Array vector_norm(const Array& x, const std::optional<Dims>& axis, bool keepdims, const Scalar& ord,
                  const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  const Reduction reduction(x, axis, keepdims, skip);
  const double order = checked_number(ord, "ord");
  const DType dtype = summarized_as(x.dtype());
  if (order == 0) return nonzero_count(reduction, dtype, out);
  return summarized(reduction, {Statistic::Kind::norm, order}, dtype, order > 0 ? 0 : infinity,
                    out);
}

Array logsumexp(const Array& x, const std::optional<Dims>& axis, bool keepdims,
                const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  return summarized({x, axis, keepdims, skip}, {Statistic::Kind::log_sum_exp},
                    summarized_as(x.dtype()), -infinity, out);
}

Array softmax(const Array& x, std::optional<int64_t> axis, const std::optional<Array>& out) {
  return normalized(x, axis, false, out);
}

Array log_softmax(const Array& x, std::optional<int64_t> axis, const std::optional<Array>& out) {
  return normalized(x, axis, true, out);
}

}  // namespace lx::ops
