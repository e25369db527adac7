#include "source/chunk_source.h"

#include <algorithm>

#include "array/integers.h"
#include "array/views.h"
#include "runtime/scratch.h"
#include "source/chunk_cache.h"
#include "source/chunks.h"
#include "source/deferred.h"

namespace lx {

Dims ChunkGrid::counts() const {
  Dims counts = shape;
  for (int64_t axis = 0; axis < shape.size(); ++axis)
    counts[axis] = ceil_div(shape[axis], chunk_shape[axis]);
  return counts;
}

Dims ChunkGrid::start_of(Dims position) const {
  for (int64_t axis = 0; axis < shape.size(); ++axis) position[axis] *= chunk_shape[axis];
  return position;
}

Dims ChunkGrid::extents_at(const Dims& position) const {
  Dims extents = chunk_shape;
  for (int64_t axis = 0; axis < shape.size(); ++axis)
    extents[axis] = std::min(extents[axis], shape[axis] - position[axis] * chunk_shape[axis]);
  return extents;
}

void ChunkGrid::check(Status status) const {
  checked_bytes(shape, dtype);
  if (chunk_shape.size() != shape.size() ||
      std::ranges::any_of(chunk_shape, [](int64_t extent) { return extent < 1; })) {
    fail(status, "chunks of shape ", chunk_shape, " do not suit shape ", shape,
         ": they need an extent of 1 or more for each axis");
  }
  int64_t bytes = item_bytes(dtype);
  for (const int64_t extent : chunk_shape) bytes = saturating_product(bytes, extent);
  if (bytes > max_chunk_bytes) {
    fail(status == Status::format_error ? Status::unsupported : status, "a chunk of shape ",
         chunk_shape, " of ", dtype, " is larger than the limit of ", max_chunk_bytes, " bytes");
  }
}

ChunkSource::ChunkSource(const ChunkGrid& chunks, std::string called)
    : grid(chunks), name(std::move(called)) {
  grid.check();
}

CodecBuffer::CodecBuffer(int64_t bytes) {
  if (bytes > 4 * tile_scratch_bytes) {
    chunk_cache::make_room(bytes);
    if (bytes > spare_bytes()) refuse_for_lack_of_memory(bytes, "to decode or encode a chunk");
  }
  memory_ = Allocation(bytes, Contents::unspecified, Budget::counts);
}

void fill_elements(std::span<std::byte> to, DType dtype, uint64_t bits) {
  with_bits(dtype, [&]<class K>(K) {
    std::fill_n(reinterpret_cast<K*>(to.data()), to.size() / sizeof(K), static_cast<K>(bits));
  });
}

Array stored_array(std::shared_ptr<const ChunkSource> source) {
  const Dims axis_order = source->grid.axis_order;
  const auto storage = std::make_shared<Deferred>(std::make_shared<Chunks>(std::move(source)));
  const Array whole = storage->whole();
  return unpermuted(whole.checked_view(0, whole.shape(), whole.strides(), /*read_only=*/true),
                    axis_order);
}

}  // namespace lx
