// A patch has strides in the stored array as a whole. It is cut into rectangles that each have
// strides in one chunk, and those are moved like any others.
#include "cpu/chunk_fetch.h"

#include <algorithm>

#include "cpu/kernels/move.h"
#include "math/box.h"

namespace lx::cpu {
namespace {

/// An element of a stored array.
class ChunkPlace {
 public:
  ChunkPlace(const Chunks& chunks, int64_t position)
      : chunks_(chunks), position_(position), index_(unraveled(position, chunks.grid.shape)) {
    const ChunkGrid& grid = chunks.grid;
    for (int64_t axis = 0; axis < index_.size(); ++axis) {
      const int64_t extent = grid.chunk_shape[axis];
      const int64_t within = index_[axis] % extent;
      number = number * chunks.counts[axis] + index_[axis] / extent;
      offset += within * chunks.chunk_strides[axis];
      before_.push_back(within);
      after_.push_back(std::min(extent - within, grid.shape[axis] - index_[axis]) - 1);
    }
  }

  struct Run {
    int64_t count;
    /// In the chunk.
    int64_t stride;
  };

  /// Of `most` elements that are `stride` apart, those that lie evenly in this chunk. The next run
  /// must then fit beside all of them.
  Run take_run(int64_t stride, int64_t most) {
    if (most == 1) return {1, 0};
    Dims travel = unraveled(position_ + stride, chunks_.grid.shape);
    Run run{most, 0};
    for (int64_t axis = 0; axis < travel.size(); ++axis) {
      const int64_t step = travel[axis] -= index_[axis];
      if (step == 0) continue;
      run.count = std::min(run.count, (step > 0 ? after_[axis] / step : before_[axis] / -step) + 1);
    }
    for (int64_t axis = 0; axis < travel.size() && run.count > 1; ++axis) {
      (travel[axis] > 0 ? after_ : before_)[axis] -= std::abs(travel[axis]) * (run.count - 1);
      run.stride += travel[axis] * chunks_.chunk_strides[axis];
    }
    return run;
  }

  int64_t number = 0;
  /// In elements from the start of its chunk.
  int64_t offset = 0;

 private:
  const Chunks& chunks_;
  int64_t position_;
  Dims index_;
  /// How far the chunk goes on along each axis.
  Dims before_;
  Dims after_;
};

class PatchFetch {
 public:
  PatchFetch(const StoredOperand& stored, const Patch& patch)
      : stored_(stored),
        patch_(patch),
        item_(item_bytes(stored.chunks->grid.dtype)),
        move_(move_kernel(stored.chunks->grid.dtype)) {}

  /// By strips of columns, each as wide as its first rectangle.
  void copy(Span rows, Span columns) {
    for (int64_t column = columns.first; column < columns.end();) {
      const auto [height, width] = copy_corner(rows, {column, columns.end() - column});
      for (int64_t row = rows.first + height; row < rows.end();) {
        const auto [lower, narrower] = copy_corner({row, rows.end() - row}, {column, width});
        if (narrower < width) copy({row, lower}, {column + narrower, width - narrower});
        row += lower;
      }
      column += width;
    }
  }

 private:
  /// Copies the first rectangle of these, and gives its height and width.
  std::pair<int64_t, int64_t> copy_corner(Span rows, Span columns) {
    const auto at = [&](Steps steps) {
      return rows.first * steps.row + columns.first * steps.column;
    };
    ChunkPlace place(*stored_.chunks, (stored_.place + patch_.offset + at(patch_.steps)) / item_);
    const ChunkPlace::Run across = place.take_run(patch_.steps.column / item_, columns.count);
    const ChunkPlace::Run down = place.take_run(patch_.steps.row / item_, rows.count);
    move_(elements_of(place.number) + place.offset * item_,
          {down.stride * item_, across.stride * item_}, patch_.in_block + at(patch_.block_steps),
          patch_.block_steps, down.count, across.count);
    return {down.count, across.count};
  }

  const std::byte* elements_of(int64_t number) {
    const std::byte* held =
        stored_.batch ? stored_.batch->find({stored_.chunks.get(), number}) : nullptr;
    if (held) return held;
    latest_.reset();  // so that the cache can let it go, if there is room for only one
    latest_ = stored_.chunks->get(number);
    return latest_->data();
  }

  const StoredOperand& stored_;
  const Patch& patch_;
  int64_t item_;
  MoveKernel move_;
  Chunk latest_;
};

}  // namespace

void fetch_from_chunks(const StoredOperand& stored, const Patch& patch) {
  PatchFetch(stored, patch).copy({0, patch.rows}, {0, patch.columns});
}

std::optional<Block> in_held_chunk(const Grid& grid, const Tile& tile) {
  const StoredOperand& stored = *grid.stored();
  const std::optional<Grid::Rows> rows = stored.batch ? grid.rows_of(tile) : std::nullopt;
  if (!rows) return std::nullopt;
  const int64_t item = item_bytes(grid.dtype());
  ChunkPlace place(*stored.chunks, (stored.place + rows->offset) / item);
  const ChunkPlace::Run across = place.take_run(1, tile.columns.count);
  if (across.count < tile.columns.count || across.stride > 1) return std::nullopt;
  const ChunkPlace::Run down = place.take_run(rows->pitch, tile.rows.count);
  const std::byte* chunk = stored.batch->find({stored.chunks.get(), place.number});
  if (!chunk || down.count < tile.rows.count) return std::nullopt;
  const Block block{const_cast<std::byte*>(chunk) + place.offset * item, down.count, across.count,
                    down.count == 1 ? across.count : down.stride};
  return block.suits_kernels() ? std::optional(block) : std::nullopt;
}

}  // namespace lx::cpu
