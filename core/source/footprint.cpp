#include "source/footprint.h"

#include <cstdlib>
#include <numeric>

#include "source/program.h"

namespace lx {
namespace {

/// The slowest axis of a row-major shape whose stride is at most this one.
int64_t axis_moved_by(int64_t stride, const Dims& shape) {
  int64_t axis = 0;
  while (shape[axis] == 1 || shape.from(axis + 1).product() > std::abs(stride)) ++axis;
  return axis;
}

bool moves(const Array& view, int64_t axis) {
  return view.shape()[axis] > 1 && view.strides()[axis] != 0;
}

Dims origin_of(const Array& view) {
  return unraveled(view.place() / view.item_bytes(), Deferred::of(view).shape);
}

/// An axis of a view that runs past the end of the axis that it moves along, and so has rows.
struct Overrun {
  int64_t axis;
  int64_t row_length;
  /// The positions before its first whole row.
  int64_t lead;
};

std::optional<Overrun> overrun_in(const Array& view) {
  const Dims& shape = Deferred::of(view).shape;
  const Dims origin = origin_of(view);
  for (int64_t axis = 0; axis < view.rank(); ++axis) {
    if (!moves(view, axis)) continue;
    const int64_t stride = view.strides()[axis];
    const int64_t own = axis_moved_by(stride, shape);
    const int64_t own_stride = shape.from(own + 1).product();
    const int64_t step = std::abs(stride) / own_stride;
    if (stride % own_stride != 0 || shape[own] % step != 0) continue;
    const int64_t length = shape[own] / step;
    const int64_t left = (stride > 0 ? shape[own] - 1 - origin[own] : origin[own]) / step + 1;
    if (view.shape()[axis] > left) return Overrun{axis, length, left % length};
  }
  return std::nullopt;
}

/// In x itself, or else in what it is computed from.
std::optional<Overrun> overrun_under(const Array& x) {
  if (!reads_chunks(x) || x.size() == 0 || x.rank() == max_rank) return std::nullopt;
  std::optional<Overrun> found = overrun_in(x);
  for (const Array& leaf : found ? std::vector<Array>() : leaves_with_chunks(x)) {
    if (!found) found = overrun_in(leaf);
  }
  return found;
}

}  // namespace

int64_t AxisCuts::period() const { return step == 0 ? INT64_MAX : ceil_div(unit, std::abs(step)); }

int64_t AxisCuts::run_from(int64_t position) const {
  if (step == 0) return INT64_MAX;
  const int64_t within = (origin + position * step) % unit;
  return step > 0 ? ceil_div(unit - within, step) : within / -step + 1;
}

std::optional<Footprint> Footprint::of(const Array& view) {
  if (!is_in_chunks(view)) return std::nullopt;
  Footprint footprint;
  footprint.chunks_ = Deferred::of(view).chunks.get();
  footprint.origin_ = origin_of(view);
  footprint.own_axes_ = footprint.steps_ = Dims::filled(view.rank(), 0);
  const Dims& shape = footprint.chunks_->grid.shape;
  Dims lowest = footprint.origin_;
  Dims highest = footprint.origin_;
  for (int64_t axis = 0; axis < view.rank(); ++axis) {
    footprint.repeats_ |= view.shape()[axis] > 1 && view.strides()[axis] == 0;
    if (!moves(view, axis)) continue;
    const int64_t own = axis_moved_by(view.strides()[axis], shape);
    const int64_t own_stride = shape.from(own + 1).product();
    const int64_t step = view.strides()[axis] / own_stride;
    (step < 0 ? lowest : highest)[own] += step * (view.shape()[axis] - 1);
    if (view.strides()[axis] % own_stride != 0 || lowest[own] < 0 || highest[own] >= shape[own])
      return std::nullopt;
    footprint.own_axes_[axis] = own;
    footprint.steps_[axis] = step;
  }
  return footprint;
}

AxisCuts Footprint::cuts(int64_t axis) const {
  const int64_t step = steps_[axis];
  if (step == 0) return {};
  const int64_t own = own_axes_[axis];
  return {origin_[own], step, round_up(std::abs(step), chunks_->grid.chunk_shape[own])};
}

Progression Footprint::positions_in(const Box& box, int64_t own_axis) const {
  int64_t lowest = origin_[own_axis];
  int64_t length = 0;
  int64_t spacing = 0;
  for (int64_t axis = 0; axis < steps_.size(); ++axis) {
    const int64_t step = own_axes_[axis] == own_axis ? steps_[axis] : 0;
    const int64_t travel = step * (box.shape[axis] - 1);
    lowest += step * box.start[axis] + std::min<int64_t>(travel, 0);
    length += std::abs(travel);
    spacing = std::gcd(spacing, travel == 0 ? 0 : step);
  }
  return {lowest, spacing, spacing == 0 ? 1 : length / spacing + 1};
}

std::vector<ChunkKey> Footprint::chunks_in(const Box& box) const {
  std::vector<ChunkKey> keys{{chunks_, 0}};
  for (int64_t own = 0; own < origin_.size(); ++own) {
    const Progression positions = positions_in(box, own);
    const AxisCuts borders{positions.start, positions.step, chunks_->grid.chunk_shape[own]};
    std::vector<ChunkKey> longer;
    for (const ChunkKey& key : keys) {
      for (int64_t at = 0; at < positions.count;
           at += std::min(borders.run_from(at), positions.count)) {
        const int64_t index = (positions.start + at * positions.step) / borders.unit;
        longer.push_back({chunks_, key.number * chunks_->counts[own] + index});
      }
    }
    keys.swap(longer);
  }
  return keys;
}

int64_t Footprint::most_chunks_in(const Box& box) const {
  int64_t count = 1;
  for (int64_t own = 0; own < origin_.size(); ++own) {
    const auto [start, step, length] = positions_in(box, own);
    const int64_t extent = chunks_->grid.chunk_shape[own];
    count *= std::min(length, (start + (length - 1) * step) / extent - start / extent + 1);
  }
  return count;
}

int64_t Footprint::elements_in(const Box& box) const {
  int64_t count = 1;
  for (int64_t axis = 0; axis < steps_.size(); ++axis)
    count *= steps_[axis] == 0 ? 1 : box.shape[axis];
  return count;
}

std::optional<MergedAxis> MergedAxis::in(const Array& x) {
  const std::optional<Overrun> found = overrun_under(x);
  if (!found || found->lead > 0 || x.shape()[found->axis] % found->row_length != 0)
    return std::nullopt;
  return MergedAxis{found->axis, found->row_length};
}

std::optional<std::pair<int64_t, Span>> whole_rows_in(const Array& x) {
  const std::optional<Overrun> found = overrun_under(x);
  if (!found) return std::nullopt;
  const auto [axis, length, lead] = *found;
  return std::pair(axis, Span{lead, (x.shape()[axis] - lead) / length * length});
}

Array MergedAxis::split(const Array& x) const {
  const int64_t stride = x.strides()[axis];
  return x.view(
      0, x.shape().first(axis) + Dims{x.shape()[axis] / inner, inner} + x.shape().from(axis + 1),
      x.strides().first(axis) + Dims{stride * inner, stride} + x.strides().from(axis + 1));
}

std::vector<Array> leaves_with_chunks(const Array& x) {
  if (!reads_chunks(x) || x.size() == 0) return {};
  if (is_in_chunks(x)) return {x};
  std::vector<Array> found;
  const Program program(x);
  for (const Array& leaf : program.leaves()) {
    if (reads_chunks(leaf)) found.push_back(leaf);
  }
  return found;
}

}  // namespace lx
