#include "source/chunks.h"

#include <atomic>

#include "math/box.h"
#include "runtime/progress.h"
#include "source/chunk_cache.h"

namespace lx {
namespace {

std::atomic<int64_t> decoded{0};

ChunkGrid as_it_lies(const ChunkGrid& grid) {
  return {grid.dtype, grid.shape.pick(grid.axis_order), grid.chunk_shape.pick(grid.axis_order),
          Dims::counting(0, grid.shape.size())};
}

}  // namespace

int64_t decoded_chunks() { return decoded; }

Chunks::Chunks(std::shared_ptr<const ChunkSource> source)
    : grid(as_it_lies(source->grid)),
      counts(grid.counts()),
      chunk_strides(contiguous_strides(grid.chunk_shape, grid.axis_order)),
      source_(std::move(source)) {}

Chunks::~Chunks() { chunk_cache::forget(*this); }

Chunk Chunks::get(int64_t number) const {
  const ChunkKey key{this, number};
  if (Chunk cached = chunk_cache::find(key)) return cached;
  chunk_cache::make_room(key.bytes());
  if (key.bytes() > spare_bytes())
    refuse_for_lack_of_memory(key.bytes(), "for a chunk of " + source_->name);
  // A worker may not reclaim memory or spill. Nor does it wait for another that has begun on the
  // same chunk, which would take as long.
  const auto chunk =
      std::make_shared<const Allocation>(key.bytes(), Contents::unspecified, Budget::counts);
  decode(number, *chunk);
  chunk_cache::keep(key, chunk);
  return chunk;
}

void Chunks::decode(int64_t number, const Allocation& to) const {
  const Dims index = unraveled(number, counts);
  Dims position = index;
  for (int64_t axis = 0; axis < index.size(); ++axis)
    position[source_->grid.axis_order[axis]] = index[axis];
  poll();
  const std::span elements(to.data(), to.data() + grid.chunk_bytes());
  if (source_->is_derived()) return source_->decode(position, elements);
  try {
    source_->decode(position, elements);
  } catch (const Error& error) {
    if (error.status() == Status::cancelled) throw;
    source_->check_unchanged();  // which would be the cause
    fail(error.status(), "cannot read chunk ", position, " of ", source_->name, ": ", error.what());
  }
  ++decoded;
}

void refuse_for_lack_of_memory(int64_t bytes, const std::string& purpose) {
  fail(Status::out_of_memory, "needs ", bytes, " bytes ", purpose, ", but ", live_bytes(),
       " are live and the limit (LONGAXIS_MEMORY_LIMIT) is ", memory_limit());
}

void Chunks::watch() const {
  source_->check_unchanged();
  Call::current().watch_input(source_.get(), [source = source_] { source->check_unchanged(); });
}

}  // namespace lx
