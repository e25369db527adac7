#include "ops/deferred_take.h"
#include "ops/operators.h"
#include "ops/picking.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// How many axes an ellipsis stands for.
int64_t axes_left_over(const Array& x, const std::vector<Subscript>& index) {
  const auto count = [&]<class Kind>(Kind) {
    return std::ranges::count_if(
        index, [](const Subscript& each) { return std::holds_alternative<Kind>(each); });
  };
  const int64_t used = count(int64_t{}) + count(Range{});
  if (used > x.rank()) {
    fail(Status::out_of_range, "index has subscripts for ", used, " axes, but shape ", x.shape(),
         " has ", x.rank());
  }
  if (count(Ellipsis{}) > 1) fail(Status::invalid_argument, "index has more than one ellipsis");
  return x.rank() - used;
}

}  // namespace

Array slice(const Array& x, const std::vector<Subscript>& index) {
  const int64_t left_over = axes_left_over(x, index);
  int64_t axis = 0;
  int64_t offset = 0;
  Dims shape;
  Dims strides;
  const auto keep = [&](Progression positions) {
    const int64_t stride = x.strides()[axis++];
    offset += positions.count > 0 ? positions.start * stride : 0;
    shape.push_back(positions.count);
    strides.push_back(positions.count > 1 ? positions.step * stride : stride);
  };
  const auto keep_whole = [&](int64_t axes) {
    for (; axes > 0; --axes) keep({0, 1, x.shape()[axis]});
  };
  for (const Subscript& subscript : index) {
    if (const auto* position = std::get_if<int64_t>(&subscript)) {
      offset += Axis(x, axis).checked_position(Scalar(*position), "index") * x.strides()[axis];
      ++axis;
    } else if (const auto* range = std::get_if<Range>(&subscript)) {
      keep(Axis(x, axis).positions(*range));
    } else if (std::holds_alternative<Ellipsis>(subscript)) {
      keep_whole(left_over);
    } else {
      shape.push_back(1);
      strides.push_back(0);
    }
  }
  keep_whole(x.rank() - axis);
  return x.view(offset, shape, strides);
}

void assign(const Array& x, const std::vector<Subscript>& index, const Operand& values) {
  check_writable(x, "x");
  const Array part = slice(x, index);
  const auto* array = std::get_if<Array>(&values);
  const bool in_place = array && array->dtype() == x.dtype() && array->lines_up_with(part);
  if (in_place && array->coincides_with(part)) return;
  const Array source = in_place ? *array : values_for(part, values, part.shape());
  if (part.size() > 0) backend(x).copy(source, part);
}

Array take(const Array& x, const Array& indices, std::optional<int64_t> axis,
           const std::optional<Array>& out) {
  const Axis along(x, axis);
  const Dims shape = along.shape_with(indices.shape());
  const bool may_defer = !out && axis && indices.rank() == 1 && reads_chunks(x);
  if (may_defer) {
    checked_bytes(shape, x.dtype());
    along.check_positions(indices, "indices");
    if (std::optional<Array> result = deferred_take(x, indices, along.first())) return *result;
  }
  const Output output(out, {shape, x.dtype(), x.device()}, std::array{&x, &indices});
  if (!may_defer) along.check_positions(indices, "indices");
  if (output.array().size() > 0)
    backend(x).gather(along.lines_of(x), indices, along.lines_of(output.array()));
  return output.finish();
}

void scatter_add(const Array& x, const Array& indices, const Operand& values,
                 std::optional<int64_t> axis, bool saturate) {
  scatter_as(saturate ? ScatterOp::saturating_add : ScatterOp::add, x, indices, values, axis);
}

}  // namespace lx::ops
