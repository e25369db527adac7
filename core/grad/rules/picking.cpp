#include "grad/picks.h"
#include "grad/rules.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"

namespace lx::grad {

using namespace ops;

namespace {

/// For few picks, which have an array of coordinates for each of the leading axes of x.
Array taken_back_at(const Array& g, const ArrayMeta& x, const std::vector<Array>& coordinates) {
  const Dims leading = x.shape.first(std::ssize(coordinates));
  std::vector<Array> rows;
  rows.reserve(coordinates.size());
  for (const Array& row : coordinates) rows.push_back(astype(row, DType::int64, {}));
  const Array positions =
      ravel_multi_index(stack(broadcast_arrays(rows), 0, {}), leading, Order::row_major, {});
  ArrayMeta flat = x;
  flat.shape = Dims{leading.product()} + x.shape.from(leading.size());
  return reshape(taken_back(g, flat, positions, 0), x.shape, Order::row_major, false);
}

std::vector<Array> coordinates_along(const Array& indices, const ArrayMeta& x, int64_t axis) {
  std::vector<Array> coordinates;
  for (int64_t each = 0; each < x.shape.size(); ++each) {
    Dims shape = Dims::filled(x.shape.size(), 1);
    shape[each] = x.shape[each];
    coordinates.push_back(
        each == axis ? indices
                     : reshape(counting(0, shape[each], x.device), shape, Order::row_major, false));
  }
  return coordinates;
}

/// Coordinates take an axis more than the picks have.
bool has_few_coordinates(const Array& g, const ArrayMeta& x) {
  return are_few(g, x) && g.size() > 0 && g.rank() < max_rank;
}

}  // namespace

void rule(Step& step, const calls::TakeAlongAxis& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), indices = step.keep(call.indices),
                    axis = call.axis](const Array& g) {
    if (!axis) return taken_back(g, x, *indices, axis);
    if (has_few_coordinates(g, x))
      return taken_back_at(g, x, coordinates_along(*indices, x, checked_axis(*axis, x.shape)));
    Array totals = totals_for(x);
    scatter_add_along_axis(totals, *indices, g, axis);
    return totals;
  });
}

void rule(Step& step, const calls::IndexSelect& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), indices = step.keep(call.indices)](const Array& g) {
    if (has_few_coordinates(g, x)) return taken_back_at(g, x, *indices);
    Array totals = totals_for(x);
    index_add(totals, *indices, g);
    return totals;
  });
}

}  // namespace lx::grad
