// Indices on several axes at once. They become flat positions a slab at a time.
#include "ops/operators.h"
#include "ops/picking.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// Indices that are known to lie on an axis.
struct Coordinate {
  Array indices;
  int64_t extent;
  bool some_negative;
};

Coordinate checked_coordinate(const Array& indices, const Axis& axis, const char* name) {
  return {indices, axis.length(), axis.check_positions(indices, name)};
}

/// Writes a slab of the flat positions of some coordinates, which come slowest first.
void ravel(std::span<const Coordinate> coordinates, const Slab& slab, const Array& flat) {
  const Scalar zero(int64_t{0});
  for (const Coordinate& coordinate : coordinates) {
    const Array indices = slab.of(coordinate.indices);
    const Scalar extent(coordinate.extent);
    if (&coordinate == coordinates.data()) {
      backend(flat).copy(indices, flat);
    } else {
      multiply(flat, extent, flat);
      add(flat, indices.dtype() == DType::uint64 ? astype(indices, DType::int64, {}) : indices,
          flat);
    }
    if (coordinate.some_negative) add(flat, where(less(indices, zero, {}), extent, zero, {}), flat);
  }
}

/// The shape that `index_select` gives.
Dims selected_shape(const Array& x, const std::vector<Array>& indices) {
  if (indices.empty()) fail(Status::invalid_argument, "indices is an empty list");
  if (std::ssize(indices) > x.rank()) {
    fail(Status::out_of_range, "indices has arrays for ", indices.size(), " axes, but shape ",
         x.shape(), " has ", x.rank());
  }
  Dims shape;
  for (const Array& each : indices) shape = broadcast_shapes(shape, each.shape());
  return shape + x.shape().from(std::ssize(indices));
}

/// Checks the indices, and visits the lines of x, flat positions on them, and the lines of
/// `selected` that go with those. `selected` has the shape that `index_select` gives.
void for_each_pick(const Array& x, const std::vector<Array>& indices, const Array& selected,
                   FunctionRef<void(const Lines&, const Array&, const Lines&)> visit) {
  const Dims shape = selected.shape().first(selected.rank() - x.rank() + std::ssize(indices));
  // Taken in the order of memory, the indexed axes merge wherever they can.
  Dims axes;
  std::vector<Coordinate> coordinates;
  for (const int64_t axis : x.axis_order()) {
    if (axis >= std::ssize(indices)) continue;
    axes.push_back(axis);
    coordinates.push_back(checked_coordinate(indices[axis], Axis(x, axis), "indices"));
    coordinates.back().indices = broadcast(indices[axis], shape, "indices");
  }
  if (selected.size() == 0) return;

  const Lines lines = Lines::along(x, axes);
  const Lines picks = Lines::along(selected, Dims::counting(0, shape.size()));
  if (indices.size() == 1) return visit(lines, indices[0], picks);
  for_each_flat_slab(shape, slab_elements(x.device()), [&](const Slab& slab) {
    const Array flat = allocate(slab.shape, DType::int64, x.device());
    ravel(coordinates, slab, flat);
    visit(lines, flat, part_of(picks, slab));
  });
}

void index_scatter(ScatterOp op, const Array& x, std::vector<Array> indices,
                   const Operand& values) {
  const Array source = values_to_scatter(op, x, values, selected_shape(x, indices));
  for (Array& each : indices) each = apart_from(x, each);
  for_each_pick(x, indices, source, [&](const Lines& lines, const Array& flat, const Lines& part) {
    backend(x).scatter(op, part, flat, lines);
  });
}

/// An array that takes no memory, to check positions against.
Array stand_in(const Dims& shape) {
  if (shape.empty()) fail(Status::invalid_argument, "shape is (), but must have an axis");
  return broadcast(as_array(Scalar(false), DType::boolean, "shape"), shape, "shape");
}

}  // namespace

Array index_select(const Array& x, const std::vector<Array>& indices,
                   const std::optional<Array>& out) {
  std::vector inputs{&x};
  for (const Array& each : indices) inputs.push_back(&each);
  const Output output(out, {selected_shape(x, indices), x.dtype(), x.device()}, inputs);
  for_each_pick(x, indices, output.array(),
                [&](const Lines& lines, const Array& flat, const Lines& part) {
                  backend(x).gather(lines, flat, part);
                });
  return output.finish();
}

void index_assign(const Array& x, const std::vector<Array>& indices, const Operand& values) {
  index_scatter(ScatterOp::assign, x, indices, values);
}

void index_add(const Array& x, const std::vector<Array>& indices, const Operand& values) {
  index_scatter(ScatterOp::add, x, indices, values);
}

Array ravel_multi_index(const Array& coordinates, const Dims& shape, Order order,
                        const std::optional<Array>& out) {
  const Array whole = stand_in(shape);
  if (coordinates.rank() == 0 || coordinates.shape()[0] != shape.size()) {
    fail(Status::invalid_argument, "coordinates has shape ", coordinates.shape(),
         ", but needs a row for each axis of shape ", shape);
  }
  const Output output(out, {coordinates.shape().from(1), DType::int64, coordinates.device()},
                      std::array{&coordinates});
  std::vector<Coordinate> rows;
  for (const int64_t axis : axis_order(shape.size(), order)) {
    rows.push_back(
        checked_coordinate(picked(coordinates, 0, axis), Axis(whole, axis), "coordinates"));
  }
  for_each_slab(reads_chunks(coordinates) && !rows.empty() ? rows[0].indices : output.array(),
                [&](const Slab& slab) { ravel(rows, slab, slab.of(output.array())); });
  return output.finish();
}

Array unravel_index(const Array& indices, const Dims& shape, Order order,
                    const std::optional<Array>& out) {
  const Axis whole(stand_in(shape), std::nullopt);
  const Output output(out, {Dims{shape.size()} + indices.shape(), DType::int64, indices.device()},
                      std::array{&indices});
  const Dims axes = axis_order(shape.size(), order);
  const std::array positions{checked_coordinate(indices, whole, "indices")};
  const auto row = [&](int64_t axis) { return picked(output.array(), 0, axis); };
  for_each_slab(reads_chunks(indices) ? indices : row(axes[0]), [&](const Slab& slab) {
    // What is left when the faster axes have been divided out is the slowest coordinate.
    const Array rest = slab.of(row(axes[0]));
    ravel(positions, slab, rest);
    for (const int64_t axis : axes.from(1).reversed()) {
      remainder(rest, Scalar(shape[axis]), slab.of(row(axis)));
      floor_divide(rest, Scalar(shape[axis]), rest);
    }
  });
  return output.finish();
}

}  // namespace lx::ops
