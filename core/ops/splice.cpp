#include "ops/splice.h"

#include "ops/masks.h"
#include "ops/operators.h"
#include "ops/support/checks.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/tally.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

/// An int64 vector, counted from the start. The kernels trust it, so it is not memory that others
/// could change after the check.
Array checked_positions(const Array& given, const Axis& axis, bool may_be_end) {
  const Array where = given.storage().is_private() ? given : astype(given, given.dtype(), {});
  const bool some_negative = axis.check_positions(where, "where", may_be_end);
  Array flat = reshape(where, {where.size()}, Order::row_major, {});
  if (!some_negative && flat.dtype() == DType::int64) return flat;
  Array positions = astype(flat, DType::int64, {});
  if (!some_negative) return positions;
  const Scalar length(axis.length());
  return ops::where(less(positions, Scalar(false), {}), add(positions, length, {}), positions,
                    positions);
}

Progression rising(Progression positions) {
  if (positions.step > 0 || positions.count == 0) return positions;
  return {positions.start + (positions.count - 1) * positions.step, -positions.step,
          positions.count};
}

/// Values that have the result's rank, and are in the order of their positions.
struct Insertion {
  SortedPositions before;
  Array values;
};

Insertion in_one_gap(Gap gap, const Array& values, int64_t axis) {
  const Array arranged = gap.is_lone ? moveaxis(values, {0}, {axis}) : values;
  return {{std::nullopt, {gap.position, 0, arranged.shape()[axis]}}, arranged};
}

Insertion at_listed_positions(const Array& positions, const Array& values, int64_t axis) {
  const Preparation preparation;
  if (positions.size() == 0 || values.shape()[axis] != positions.size() ||
      values.strides()[axis] == 0) {
    return {{sort(positions, 0, false, {}), {}}, values};
  }
  const auto [sorted, order] = topk(positions, positions.size(), 0, false, {}, {}, {});
  return {{sorted, {}}, take(values, order, axis, {})};
}

Insertion plan_insertion(const Gaps& gaps, const Array& values, int64_t axis) {
  if (const auto* gap = std::get_if<Gap>(&gaps)) return in_one_gap(*gap, values, axis);
  if (const auto* positions = std::get_if<Progression>(&gaps)) {
    return {{std::nullopt, rising(*positions)},
            positions->step < 0 ? flipped(values, {axis}) : values};
  }
  return at_listed_positions(std::get<Array>(gaps), values, axis);
}

Array distinct(const Array& sorted) {
  return sorted.size() < 2 ? sorted : mask_select(sorted, run_starts(sorted), {});
}

Array all_but(const Array& positions, const Axis& along, Device device) {
  const Preparation preparation;
  const Array checked = checked_positions(positions, along, false);
  Array mask = ones({along.length()}, DType::boolean, Order::row_major, device, {});
  scatter(mask, checked, Scalar(false), 0);
  return mask;
}

void copy_around(const Array& x, int64_t axis, Progression gap, const Array& result) {
  const WorkEstimate estimate(result.size());
  assign(sliced(result, axis, 0, gap.start), {}, sliced(x, axis, 0, gap.start));
  assign(sliced(result, axis, gap.start, result.shape()[axis]), {},
         sliced(x, axis, gap.start + gap.count, x.shape()[axis]));
}

}  // namespace

Gaps checked_gaps(const Positions& where, const Axis& along) {
  const Preparation preparation;
  if (const auto* index = std::get_if<int64_t>(&where))
    return Gap{along.checked_position(Scalar(*index), "where", true), true};
  if (const auto* range = std::get_if<Range>(&where)) {
    const Progression positions = along.positions(*range);
    if (positions.count == 1) return Gap{positions.start, false};
    return positions;
  }
  const auto& given = std::get<Array>(where);
  const bool is_mask = given.dtype() == DType::boolean;
  if (given.rank() > 1 || (is_mask && given.rank() == 0)) {
    fail(Status::invalid_argument, "where has shape ", given.shape(), ", but must be a list");
  }
  Array positions = checked_positions(is_mask ? nonzero(given, {}) : given, along, true);
  if (positions.size() == 1) return Gap{integer_at(positions, {0}), given.rank() == 0};
  return positions;
}

SortedPositions plan_removal(const Positions& where, const Axis& along) {
  const Preparation preparation;
  if (const auto* index = std::get_if<int64_t>(&where)) {
    return {std::nullopt, {along.checked_position(Scalar(*index), "where"), 1, 1}};
  }
  if (const auto* range = std::get_if<Range>(&where))
    return {std::nullopt, rising(along.positions(*range))};
  return {distinct(sort(checked_positions(std::get<Array>(where), along, false), 0, false, {})),
          {}};
}

Array inserted(const Array& x, const SortedPositions& before, const Array& values,
               std::optional<int64_t> axis, const std::optional<Array>& out) {
  const Axis along(x, axis);
  const int64_t count = before.count();
  const Array added = broadcast(values, along.shape_with({count}), "values");
  const ResultSpec spec = resized(x, axis, checked_extent(int128{along.length()} + count));
  return produce(out, spec, {&x, &added}, [&](const Array& result) {
    backend(x).insert(along.lines_of(x), before, along.lines_of(added), along.lines_of(result));
  });
}

Array insert(const Array& x, const Positions& where, const Operand& values,
             std::optional<int64_t> axis, const std::optional<Array>& out) {
  const Axis along(x, axis);
  const int64_t rank = along.shape_with({0}).size();
  const Array given = trimmed_to_rank(as_array(values, x.dtype(), "values"), rank);
  if (given.rank() > rank) {
    fail(Status::invalid_argument, "values has shape ", given.shape(),
         ", which has more axes than the result");
  }
  const Array padded =
      broadcast(given, Dims::filled(rank - given.rank(), 1) + given.shape(), "values");
  const Insertion insertion = plan_insertion(checked_gaps(where, along), padded, along.first());
  return inserted(x, insertion.before, insertion.values, axis, out);
}

Array delete_(const Array& x, const Positions& where, std::optional<int64_t> axis,
              const std::optional<Array>& out) {
  const Axis along(x, axis);
  if (const auto* mask = std::get_if<Array>(&where); mask && mask->dtype() == DType::boolean) {
    if (mask->shape() != Dims{along.length()}) {
      fail(Status::invalid_argument, "where is a mask of shape ", mask->shape(), ", but ", along);
    }
    return compacted(x, along, equal(*mask, Scalar(false), {}), out);
  }
  // A mask is quicker to make than so many positions are to sort, and is no larger.
  if (const auto* list = std::get_if<Array>(&where); list && list->size() > along.length() / 8)
    return compacted(x, along, all_but(*list, along, x.device()), out,
                     resized(x, axis, 0).axis_order);
  const SortedPositions positions = plan_removal(where, along);
  const ResultSpec spec = resized(x, axis, along.length() - positions.count());
  return produce(out, spec, {&x}, [&](const Array& result) {
    // The kernel would walk through a gap, however little is left around it. One at an end leaves
    // a plain copy.
    const Progression gap = positions.progression;
    const bool one_gap = !positions.list && gap.step == 1 && (axis || x.rank() == 1);
    const bool at_an_end = gap.start == 0 || gap.start + gap.count == along.length();
    if (one_gap && (at_an_end || gap.count > along.length() / 2))
      return copy_around(x, along.first(), gap, result);
    backend(x).remove(along.lines_of(x), positions, along.lines_of(result));
  });
}

}  // namespace lx::ops
