// Windows on stored arrays. The boxes along some lines are copied one after another into memory,
// behind what the last windows have left of the earlier ones, so each chunk is decoded once.
#include "cpu/rolling.h"

#include "backend/devices.h"
#include "cpu/chunkwise/backend.h"
#include "runtime/progress.h"
#include "source/chunk_cache.h"

namespace lx::cpu {
namespace {

using RollPart = FunctionRef<void(const Lines& part, const Lines& results)>;

/// False, with nothing done, if the chunks cannot be followed or a few windows do not fit.
bool roll_by_boxes(const Lines& x, int64_t window, const Lines& out, RollPart roll) {
  if (!ChunkWalk::can_follow(x.array)) return false;
  const int64_t axis = x.batch_rank();
  const ChunkWalk walk({&x.array}, {.long_axes = {axis}});
  // Less than two windows are carried over, so with four at hand no element is copied often.
  const int64_t enough = saturating_product(4, window);
  Dims shape = walk.box_shape();
  shape[axis] += std::min(enough, x.length() - shape[axis]);
  if (shape.product() > chunk_cache::room() / 4 / x.array.item_bytes()) return false;

  const Array buffer = allocate(shape, x.dtype(), Device{}, x.array.axis_order());
  const int64_t period = rolling_period(window);
  int64_t first = 0;  // the position with which the buffer starts
  walk.run([&](const Box& box) {
    const auto held = [&](int64_t start, int64_t stop) {
      return (Box::whole(box.shape.first(axis)) + Box{{start - first}, {stop - start}}).of(buffer);
    };
    if (box.start[axis] == 0) first = 0;
    const int64_t end = box.start[axis] + box.shape[axis];
    backend().copy(box.of(x.array), held(box.start[axis], end));
    const bool is_last = end == x.length();
    if (!is_last && end - first < enough) return;

    const int64_t next = is_last ? out.length() : (end - window + 1) / period * period;
    roll({held(first, next + window - 1), 1},
         (box.first(axis) + Box{{first}, {next - first}}).of(out));
    if (!is_last && next < end) backend().copy(held(next, end), held(first, first + end - next));
    first = next;
  });
  return true;
}

}  // namespace

void ChunkwiseBackend::rolling(const Reduction& reduction, const Lines& x, Missing missing,
                               std::optional<int64_t> window, const Lines& out) const {
  const auto roll = [&](const Lines& part, const Lines& results) {
    CpuBackend::rolling(reduction, part, missing, window, results);
  };
  if (!reads_chunks(x.array)) return roll(x, out);
  if (window && roll_by_boxes(x, *window, out, roll)) return;
  // A result with room for the elements gets them first, as in a scan.
  const bool has_room = !window && x.dtype() == out.dtype();
  if (const auto room = has_room ? reshaped(out.array, x.array.shape()) : std::nullopt) {
    const WorkEstimate estimate(x.array.size(), 3);
    copy(x.array, *room);
    return roll(out, out);
  }
  for_each_box_of_lines(
      x, [&](const Box& batch, const Lines& lines) { roll(lines, batch.lines_of(out)); });
}

}  // namespace lx::cpu
