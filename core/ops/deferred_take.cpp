#include "ops/deferred_take.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "array/foreign.h"
#include "backend/devices.h"
#include "ops/operators.h"
#include "runtime/settings.h"
#include "source/footprint.h"
#include "source/program.h"
#include "source/subset.h"

namespace lx::ops {
namespace {

/// The same picks from each leaf of an expression.
class LeafPicker {
 public:
  LeafPicker(const Array& x, const Array& indices, int64_t axis)
      : axis_(axis), shape_(x.shape()), positions_(indices.size()) {
    backend(x).copy(indices, listed());
    const int64_t length = std::exchange(shape_[axis], indices.size());
    // The bounds matter only if another process is writing to the indices.
    for (int64_t& position : positions_)
      position = std::clamp<int64_t>(position + (position < 0 ? length : 0), 0, length - 1);
    bytes_ = shape_.product() * x.item_bytes();
  }

  /// None if a copy of the result would serve better.
  std::optional<Array> picked_from(const Array& leaf) {
    if (!reads_chunks(leaf)) return copied_from(leaf);
    const std::optional<Footprint> footprint = Footprint::of(leaf);
    if (!footprint) return std::nullopt;
    if (footprint->steps()[axis_] == 0) return broadcast(sliced(leaf, axis_, 0, 1), shape_, "x");
    return subset_of(Deferred::of(leaf).chunks, *footprint);
  }

 private:
  Array listed() { return borrow(positions_.data(), DType::int64, {std::ssize(positions_)}); }

  /// What is in memory is mostly a row or a column, such as the means that centre a matrix.
  std::optional<Array> copied_from(const Array& leaf) {
    const Array distinct = unrepeated(leaf);
    const int64_t length = distinct.shape()[axis_];
    copied_bytes_ += int128{distinct.bytes() / length} * (length == 1 ? 1 : shape_[axis_]);
    if (copied_bytes_ > bytes_ / 2) return std::nullopt;
    const Deferring eagerly(false);
    return broadcast(length == 1 ? copy_in_memory(distinct) : take(distinct, listed(), axis_, {}),
                     shape_, "x");
  }

  std::optional<Array> subset_of(const std::shared_ptr<const Chunks>& chunks,
                                 const Footprint& footprint) {
    const Dims& own_axes = footprint.own_axes();
    const int64_t own = own_axes[axis_];
    Dims origin = footprint.origin();
    Dims steps = footprint.steps();
    for (int64_t axis = 0; axis < steps.size(); ++axis) {
      if (axis != axis_ && steps[axis] != 0 && own_axes[axis] == own) return std::nullopt;
    }
    const int64_t start = std::exchange(origin[own], 0);
    const int64_t step = std::exchange(steps[axis_], 1);
    // Views of one array share a subset where they can, so that its chunks are gathered once.
    const auto [known, is_new] = subsets_.try_emplace({chunks.get(), own, start, step});
    if (is_new) known->second = new_subset(chunks, own, start, step);
    const std::optional<Array>& subset = known->second;
    if (!subset) return std::nullopt;
    for (int64_t axis = 0; axis < steps.size(); ++axis)
      steps[axis] *= subset->strides()[own_axes[axis]];
    return subset->view(raveled(origin, subset->shape()), shape_, steps);
  }

  std::optional<Array> new_subset(const std::shared_ptr<const Chunks>& chunks, int64_t own,
                                  int64_t start, int64_t step) const {
    // Indices in order need a chunk twice at most. A shuffle would need it for each of its own.
    constexpr double most_rereads = 3;
    constexpr double least_density = 0.25;
    const ChunkGrid& grid = chunks->grid;
    const int64_t slice_bytes = grid.shape.product() / grid.shape[own] * item_bytes(grid.dtype);
    if (saturating_product(slice_bytes, shape_[axis_]) == INT64_MAX) return std::nullopt;
    std::vector<int64_t> positions = positions_;
    for (int64_t& position : positions) position = start + position * step;
    const std::shared_ptr<const Subset> subset = Subset::of(chunks, own, std::move(positions));
    if (subset->picks_along(own).rereads() > most_rereads) return std::nullopt;
    // Each read of a thin subset would decode far more than it needs.
    if (subset->density() < least_density && bytes_ <= spare_bytes() / 2) return std::nullopt;
    return stored_array(subset);
  }

  int64_t axis_;
  /// Of the result.
  Dims shape_;
  int64_t bytes_ = 0;
  std::vector<int64_t> positions_;
  int128 copied_bytes_ = 0;
  std::map<std::tuple<const Chunks*, int64_t, int64_t, int64_t>, std::optional<Array>> subsets_;
};

/// Whether the result is large, and its list of picks small beside it and within the budget.
bool is_worth_deferring(const Array& x, int64_t picks, int64_t axis) {
  constexpr int64_t bytes_to_plan_a_pick = 32;
  const int64_t least = settings().least_deferred_bytes;
  const int64_t slice_bytes = x.bytes() / x.shape()[axis];
  return least > 0 && slice_bytes * picks >= least && slice_bytes >= bytes_to_plan_a_pick &&
         picks <= spare_bytes() / bytes_to_plan_a_pick;
}

}  // namespace

std::optional<Array> deferred_take(const Array& x, const Array& indices, int64_t axis) {
  if (!Call::current().may_defer || !reads_chunks(x) || x.size() == 0 ||
      !is_worth_deferring(x, indices.size(), axis))
    return std::nullopt;
  const Preparation preparation;
  const Program program(x);
  program.watch_inputs();
  LeafPicker picker(x, indices, axis);
  const Dims row_major = axis_order(x.rank(), Order::row_major);
  std::vector<Array> values;
  const auto value_of = [&](const Program::Step& step) {
    using Kind = Program::Step::Kind;
    if (step.kind == Kind::load) return picker.picked_from(program.leaves()[step.operands[0]]);
    const auto op = step.kind == Kind::apply ? std::optional(step.op) : std::nullopt;
    std::vector<MapInput> inputs;
    for (const int64_t input : step.inputs())
      inputs.push_back({values[input], op ? values[input].dtype() : step.dtype});
    return deferred(op, inputs, &step == &program.steps().back() ? row_major : x.axis_order());
  };
  for (const Program::Step& step : program.steps()) {
    std::optional<Array> value = value_of(step);
    if (!value) return std::nullopt;
    values.push_back(std::move(*value));
  }
  if (program.steps().back().kind != Program::Step::Kind::load) return values.back();
  // Unlike a stored array, the result can be written to, and has the strides of the copy.
  return deferred(std::nullopt, std::array{MapInput{values.back(), x.dtype()}}, row_major);
}

}  // namespace lx::ops
