#include "blocks.h"

#include <algorithm>

#include "dims.h"
#include "elements.h"

namespace lx::cli {
namespace {

constexpr int64_t kib = 1 << 10;
constexpr int64_t mib = 1 << 20;

Dims chunk_shape_of(const Array& x) {
  Dims shape = x.shape();
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    const int64_t first = x.chunk_run(axis, 0);  // a slice may start within a chunk
    shape[axis] = first < shape[axis] ? std::max(first, x.chunk_run(axis, first)) : first;
  }
  return shape;
}

/// A file that the page cache cannot hold is read in long runs, as its disk likes.
Dims run_shape_of(const Array& x, const Dims& fastest_first) {
  const bool stays_cached = bytes_of(x) <= static_cast<double>(memory_limit()) / 2;
  int64_t wanted = (stays_cached ? 4 * kib : mib) / item_bytes(x.dtype());
  Dims shape = x.shape();
  for (const int64_t axis : fastest_first) {
    shape[axis] = std::clamp<int64_t>(wanted, 1, shape[axis]);
    wanted /= shape[axis];
  }
  return shape;
}

}  // namespace

Dims axes_in_storage_order(const Array& x) {
  const Dims strides = x.strides();
  Dims axes = first_axes(x.rank());
  std::ranges::sort(axes, {},
                    [&](int64_t axis) { return std::pair(-std::abs(strides[axis]), axis); });
  return axes;
}

int64_t largest_block_size(const Array& x) {
  return std::max<int64_t>(memory_limit() / 32 / std::max<int64_t>(item_bytes(x.dtype()), 2), 1);
}

int64_t usual_block_size(const Array& x) {
  const int64_t bytes = std::max<int64_t>(threads(), 4) * 4 * mib;
  return std::min(bytes / item_bytes(x.dtype()), largest_block_size(x));
}

Blocks::Blocks(Array x, const Dims& axes, int64_t size, Cuts cuts)
    : x_(std::move(x)),
      follows_chunks_(x_.is_stored() && cuts == Cuts::between_chunks),
      extents_(x_.shape()),
      fastest_first_(axes_in_storage_order(x_)),
      shape_(extents_) {
  if (x_.size() == 0) return;
  std::ranges::reverse(fastest_first_);
  unit_ = follows_chunks_          ? chunk_shape_of(x_)
          : cuts == Cuts::anywhere ? Dims(std::vector<int64_t>(extents_.size(), 1))
                                   : run_shape_of(x_, fastest_first_);
  std::erase_if(fastest_first_, [&](int64_t axis) { return std::ranges::count(axes, axis) == 0; });
  for (const int64_t axis : fastest_first_) shape_[axis] = unit_[axis];
  for (const int64_t axis : fastest_first_) {
    const int64_t factor = std::max<int64_t>(size / product_of(shape_), 1);
    shape_[axis] = std::min(unit_[axis] * factor, extents_[axis]);
  }
}

int64_t Blocks::end_of_block(int64_t axis, int64_t start) const {
  if (shape_[axis] >= extents_[axis] - start) return extents_[axis];
  if (!follows_chunks_) return start + shape_[axis];
  const int64_t in_last_chunk = start + shape_[axis] - unit_[axis];
  return in_last_chunk + x_.chunk_run(axis, in_last_chunk);
}

void Blocks::for_each(
    const std::function<void(const Array&, const std::vector<Range>&)>& visit) const {
  if (x_.size() == 0) return;
  Dims starts = std::vector<int64_t>(extents_.size());
  Dims ends = extents_;
  for (const int64_t axis : fastest_first_) ends[axis] = end_of_block(axis, 0);
  const auto move_on = [&] {
    for (const int64_t axis : fastest_first_) {
      starts[axis] = ends[axis] % extents_[axis];
      ends[axis] = end_of_block(axis, starts[axis]);
      if (starts[axis] > 0) return true;
    }
    return false;
  };
  do {
    std::vector<Range> ranges(starts.size());
    for (size_t axis = 0; axis < starts.size(); ++axis) ranges[axis] = {starts[axis], ends[axis]};
    visit(slice(x_, {ranges.begin(), ranges.end()}), ranges);
  } while (move_on());
}

}  // namespace lx::cli
