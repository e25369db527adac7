// The picks are grouped by the chunks that they lie in, so each of those is decoded once, in
// whatever order the indices come, and no other is.
#include <algorithm>

#include "backend/devices.h"
#include "cpu/chunkwise/backend.h"
#include "runtime/partition.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "source/chunk_cache.h"

namespace lx::cpu {
namespace {

int64_t* numbers_of(const Array& x) { return reinterpret_cast<int64_t*>(x.data()); }

/// Indices into lines, in the order of the boxes that they point into.
class GroupedPicks {
 public:
  GroupedPicks(const ChunkWalk& walk, const Lines& x, const Array& indices)
      : walk_(walk),
        rank_(x.batch_rank()),
        line_shape_(x.array.shape().from(rank_)),
        corners_(new_numbers(indices.size())),
        slots_(new_numbers(indices.size())),
        positions_(new_numbers(indices.size())) {
    const Array given = new_numbers(indices.size());
    const Array corners = new_numbers(indices.size());
    const Dims strides = contiguous_strides(indices.shape(), Dims::counting(0, indices.rank()));
    backend().copy(indices, given.view(0, indices.shape(), strides));
    for (int64_t i = 0; i < given.size(); ++i) {
      int64_t& position = numbers_of(given)[i];
      // The bounds matter only if another process is writing to the indices.
      Dims index = unraveled(
          std::clamp<int64_t>(position + (position < 0 ? x.length() : 0), 0, x.length() - 1),
          line_shape_);
      const Box box = box_at(index);
      for (int64_t axis = 0; axis < index.size(); ++axis) index[axis] -= box.start[axis];
      position = raveled(index, box.shape);
      numbers_of(corners)[i] = raveled(box.start, line_shape_);
      checkpoint(1);
    }
    const Lines sorted{corners_, 1};
    const Lines order{slots_, 1};
    backend().sort({corners, 1}, KeyCodec(DType::int64, Preference::smallest), &sorted, &order);
    backend().gather({given, 1}, slots_, {positions_, 1});
  }

  /// The picks that share a box with this one and follow it.
  Span group_at(int64_t pick) const {
    const std::span rest(numbers_of(corners_) + pick, corners_.size() - pick);
    return {pick, std::ranges::upper_bound(rest, rest.front()) - rest.begin()};
  }
  Box box_of(Span group) const {
    return box_at(unraveled(numbers_of(corners_)[group.first], line_shape_));
  }

  /// In their box, and among the indices.
  Array positions(Span picks) const { return sliced(positions_, 0, picks.first, picks.end()); }
  Array slots(Span picks) const { return sliced(slots_, 0, picks.first, picks.end()); }

 private:
  static Array new_numbers(int64_t count) { return allocate({count}, DType::int64, Device{}); }

  Box box_at(const Dims& index) const {
    Box box{index, index};
    for (int64_t axis = 0; axis < index.size(); ++axis) {
      const Span span = walk_.span_at(rank_ + axis, index[axis]);
      box.start[axis] = span.first;
      box.shape[axis] = span.count;
    }
    return box;
  }

  const ChunkWalk& walk_;
  int64_t rank_;
  Dims line_shape_;
  /// The flat position at which each one's box starts.
  Array corners_;
  Array slots_;
  Array positions_;
};

/// For lines that are one box.
void gather_group(const Lines& x, const GroupedPicks& picks, Span group, const Lines& out) {
  constexpr int64_t small_part = 16;
  const CpuBackend cpu;
  const bool are_many = group.count >= x.length() / small_part;
  const Lines source = are_many ? Lines{copied_from_chunks(x.array), x.depth} : x;
  const int64_t at_a_time = settings().chunk_bytes / x.array.item_bytes() / x.count();
  for (const Span some : Partition(group, at_a_time)) {
    const Lines picked{allocate(x.batch_shape() + Dims{some.count}, x.dtype(), Device{}), 1};
    cpu.gather(source, picks.positions(some), picked);
    cpu.scatter(ScatterOp::assign, picked, picks.slots(some), out);
    checkpoint(0);
  }
}

void gather_by_boxes(const Lines& x, const Array& indices, const Lines& out) {
  const ChunkWalk walk({&x.array}, {.single = x.line_axes()});
  const GroupedPicks picks(walk, x, indices);
  const int64_t rank = x.batch_rank();
  const auto after = [&](Span group) { return picks.group_at(group.end() % indices.size()); };
  std::optional<Box> batch = walk.first_box(rank);
  Span to_decode = picks.group_at(0);
  Span to_visit = to_decode;
  walk.run(
      [&]() -> std::optional<Box> {
        if (!batch) return std::nullopt;
        Box box = *batch + picks.box_of(to_decode);
        to_decode = after(to_decode);
        if (to_decode.first == 0) batch = walk.box_after(*batch);
        return box;
      },
      [&](const Box& box) {
        const Span group = std::exchange(to_visit, after(to_visit));
        {
          const Preparation passes;
          gather_group(box.of(x), picks, group, box.first(rank).lines_of(out));
        }
        checkpoint(group.count * box.first(rank).shape.product());
      });
}

}  // namespace

void ChunkwiseBackend::gather(const Lines& x, const Array& indices, const Lines& out) const {
  if (!reads_chunks(x.array)) return CpuBackend::gather(x, readable_in_order(indices), out);
  if (const auto merged = MergedAxis::in(x.array); merged && out.array.rank() < max_rank)
    return gather(merged->split(x), indices, merged->is_line_axis(x) ? out : merged->split(out));
  constexpr int64_t bytes_to_group = 16 * bytes_of<int64_t>;
  const int64_t most = std::max(chunk_cache::room(), settings().chunk_bytes) / bytes_to_group;
  if (indices.size() > most && out.array.shape().from(out.batch_rank()) == indices.shape()) {
    const int64_t axis = std::ranges::max_element(indices.shape()) - indices.shape().begin();
    const WorkEstimate estimate(out.array.size());
    for (const Span half : Partition::at_most(2, indices.shape()[axis], 1)) {
      gather(x, sliced(indices, axis, half.first, half.end()),
             {sliced(out.array, out.batch_rank() + axis, half.first, half.end()), out.depth});
    }
    return;
  }
  const WorkEstimate estimate(out.array.size());
  gather_by_boxes(x, indices, out);
}

/// Each line has its own indices, so it is needed whole.
void ChunkwiseBackend::gather_each(const Lines& x, const Lines& indices, const Lines& out) const {
  const Lines picks = readable_in_order(indices);
  if (!reads_chunks(x.array)) return CpuBackend::gather_each(x, picks, out);
  if (x.count() == 1) {
    const auto only = [](const Lines& lines) {
      return *reshaped(lines.array, lines.array.shape().from(lines.batch_rank()));
    };
    return gather({only(x), x.depth}, only(picks), {only(out), out.depth});
  }
  for_each_box_of_lines(x, [&](const Box& batch, const Lines& lines) {
    CpuBackend::gather_each({copied_from_chunks(lines.array), x.depth}, batch.lines_of(picks),
                            batch.lines_of(out));
  });
}

}  // namespace lx::cpu
