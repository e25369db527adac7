#include "ops/picking.h"

#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

void check_addends(DType target, DType values, bool saturate) {
  if (saturate && !is_integer(target)) {
    fail(Status::invalid_argument, "x has dtype ", target, ", but only integers saturate");
  }
  if (kind_of(values) > kind_of(target)) {
    fail(Status::invalid_argument, "values has dtype ", values, ", which cannot be added to ",
         target);
  }
  if (!saturate || values == DType::boolean) return;
  const IntegerLimits limits = integer_limits(target);
  if (!limits.hold(integer_limits(values).lowest) || !limits.hold(integer_limits(values).highest)) {
    fail(Status::invalid_argument, "values has dtype ", values,
         ", but to saturate, all its values must fit ", target);
  }
}

/// How x meets indices of its own rank.
struct Alignment {
  /// That of the elements picked.
  Dims shape;
  /// The axis, and those along which x is broadcast. Many picks then share one line of x.
  Dims line_axes;

  Lines lines_of(const Array& x) const { return Lines::along(x, line_axes); }
};

Alignment aligned(const Array& x, const Array& indices, int64_t axis) {
  const int64_t along = checked_axis(axis, x.shape());
  if (indices.rank() != x.rank()) {
    fail(Status::invalid_argument, "indices has shape ", indices.shape(),
         ", but must have as many axes as shape ", x.shape());
  }
  Alignment alignment{indices.shape(), {}};
  for (int64_t each = 0; each < x.rank(); ++each) {
    const int64_t extent = x.shape()[each];
    if (each == along || extent == 1) {
      alignment.line_axes.push_back(each);
    } else if (indices.shape()[each] == 1 || indices.shape()[each] == extent) {
      alignment.shape[each] = extent;
    } else {
      fail(Status::invalid_argument, "indices has shape ", indices.shape(), ", whose axis ", each,
           " does not broadcast with that of shape ", x.shape());
    }
  }
  return alignment;
}

void scatter_along_axis_as(ScatterOp op, const Array& x, const Array& indices,
                           const Operand& values, std::optional<int64_t> axis) {
  if (!axis) return scatter_as(op, x, indices, values, axis);
  const Alignment picks = aligned(x, indices, *axis);
  const Array source = values_to_scatter(op, x, values, picks.shape);
  Axis(x, axis).check_positions(indices, "indices");
  if (source.size() == 0) return;
  const Array targets = broadcast(apart_from(x, indices), picks.shape, "indices");
  backend(x).scatter_each(op, picks.lines_of(source), picks.lines_of(targets), picks.lines_of(x));
}

}  // namespace

Lines part_of(const Lines& lines, const Slab& slab) {
  return {slab.extended(lines.batch_shape()).of(lines.array), lines.depth};
}

Array values_to_scatter(ScatterOp op, const Array& x, const Operand& values, const Dims& shape) {
  check_writable(x, "x");
  Array source = values_for(x, values, shape);
  if (op != ScatterOp::assign)
    check_addends(x.dtype(), source.dtype(), op == ScatterOp::saturating_add);
  return source;
}

void scatter_as(ScatterOp op, const Array& x, const Array& indices, const Operand& values,
                std::optional<int64_t> axis) {
  const Axis along(x, axis);
  const Array source = values_to_scatter(op, x, values, along.shape_with(indices.shape()));
  along.check_positions(indices, "indices");
  if (source.size() == 0) return;
  backend(x).scatter(op, along.lines_of(source), apart_from(x, indices), along.lines_of(x));
}

Array take_along_axis(const Array& x, const Array& indices, std::optional<int64_t> axis,
                      const std::optional<Array>& out) {
  if (!axis) return take(x, indices, axis, out);
  const Alignment picks = aligned(x, indices, *axis);
  const Output output(out, {picks.shape, x.dtype(), x.device()}, std::array{&x, &indices});
  Axis(x, axis).check_positions(indices, "indices");
  if (output.array().size() > 0) {
    backend(x).gather_each(picks.lines_of(x),
                           picks.lines_of(broadcast(indices, picks.shape, "indices")),
                           picks.lines_of(output.array()));
  }
  return output.finish();
}

void scatter(const Array& x, const Array& indices, const Operand& values,
             std::optional<int64_t> axis) {
  scatter_as(ScatterOp::assign, x, indices, values, axis);
}

void scatter_along_axis(const Array& x, const Array& indices, const Operand& values,
                        std::optional<int64_t> axis) {
  scatter_along_axis_as(ScatterOp::assign, x, indices, values, axis);
}

void scatter_add_along_axis(const Array& x, const Array& indices, const Operand& values,
                            std::optional<int64_t> axis) {
  scatter_along_axis_as(ScatterOp::add, x, indices, values, axis);
}

Array one_hot(const Array& indices, int64_t depth, std::optional<DType> dtype,
              const std::optional<Array>& out) {
  check_count(depth, "depth");
  const ResultSpec spec{.shape = indices.shape() + Dims{depth},
                        .dtype = result_dtype(dtype, out, DType::float64),
                        .device = indices.device(),
                        .contents = Contents::zeros};
  const Output output(out, spec, std::array{&indices});
  const Array& result = output.array();
  Axis(result, -1).check_positions(indices, "indices");
  if (result.size() > 0) {
    if (out) backend(result).clear(result);
    const Array ones = values_for(result, Scalar(true), indices.shape());
    backend(result).scatter_each(ScatterOp::assign, {ones, 0}, {indices, 0}, {result, 1});
  }
  return output.finish();
}

}  // namespace lx::ops
