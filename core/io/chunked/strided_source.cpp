#include "io/chunked/strided_source.h"

#include <algorithm>

#include "io/byte_order.h"
#include "runtime/partition.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::io {
namespace {

class StridedSource final : public ChunkSource {
 public:
  StridedSource(std::shared_ptr<const WatchedFile> file, const StoredArray& stored,
                std::string called, std::optional<int64_t> record_bytes)
      : ChunkSource(runs_of(stored.dtype, stored.shape), std::move(called)),
        file_(std::move(file)),
        stored_(stored),
        steps_(contiguous_strides(grid.shape, grid.axis_order)) {
    for (int64_t& step : steps_) step *= item_bytes(grid.dtype);
    has_gaps_ = record_bytes && std::exchange(steps_[0], *record_bytes) != *record_bytes;
  }

  void decode(const Dims& position, std::span<std::byte> to) const override {
    int64_t offset = stored_.offset;
    for (int64_t axis = 0; axis < position.size(); ++axis)
      offset += position[axis] * grid.chunk_shape[axis] * steps_[axis];
    const Dims extents = grid.extents_at(position);
    const int64_t bytes = extents.product() * item_bytes(grid.dtype);
    for (const Span run : Partition(bytes, has_gaps_ ? bytes / extents[0] : bytes)) {
      file_->read(offset, to.subspan(run.first, run.count));
      offset += has_gaps_ ? steps_[0] : 0;
      poll();
    }
    if (stored_.big_endian) swap_bytes(to.first(bytes), grid.dtype);
  }

  void check_unchanged() const override { file_->check_unchanged(); }

 private:
  std::shared_ptr<const WatchedFile> file_;
  StoredArray stored_;
  /// In bytes.
  Dims steps_;
  bool has_gaps_;
};

}  // namespace

ChunkGrid runs_of(DType dtype, const Dims& shape) {
  checked_bytes(shape, dtype);
  ChunkGrid grid{dtype, shape, shape, axis_order(shape.size(), Order::row_major)};
  int64_t room = settings().chunk_bytes / 8 / item_bytes(dtype);
  for (const int64_t axis : grid.axis_order.reversed()) {
    grid.chunk_shape[axis] = Partition(shape[axis], room).size();
    room /= std::max<int64_t>(shape[axis], 1);
  }
  return grid;
}

std::shared_ptr<const ChunkSource> strided_source(std::shared_ptr<const WatchedFile> file,
                                                  const StoredArray& stored, std::string name,
                                                  std::optional<int64_t> record_bytes) {
  return std::make_shared<StridedSource>(std::move(file), stored, std::move(name), record_bytes);
}

}  // namespace lx::io
