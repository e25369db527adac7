// A stored array is one whose elements stay in a file, as chunks that are decoded when they are
// read. A format says how to decode one chunk, and the rest is the same for all.
//
//   class Squares final : public ChunkSource { void decode(...) const override; };
//   const Array x = stored_array(std::make_shared<Squares>(...));
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "array/array.h"
#include "runtime/memory.h"

namespace lx {

/// Decoded. It is the most that Blosc can hold, and a chunk must fit in memory.
inline constexpr int64_t max_chunk_bytes = INT32_MAX;

/// An array cut into boxes of one shape, the first of which starts at its first element.
struct ChunkGrid {
  DType dtype;
  Dims shape;
  Dims chunk_shape;
  /// How the elements of a chunk lie: its axes from the slowest to the fastest.
  Dims axis_order;

  int64_t chunk_bytes() const { return chunk_shape.product() * item_bytes(dtype); }
  /// How many chunks there are along each axis.
  Dims counts() const;
  /// The index of the first element of a chunk.
  Dims start_of(Dims position) const;
  /// The part of a chunk that lies within the array.
  Dims extents_at(const Dims& position) const;
  /// Refuses chunks that do not suit the shape, or pass the limit.
  void check(Status status = Status::format_error) const;
};

class ChunkSource {
 public:
  /// `name` is for messages, as in "'grid.zarr'" or "'tas' in 'grid.nc'".
  ChunkSource(const ChunkGrid& chunks, std::string name);
  ChunkSource(const ChunkSource&) = delete;
  ChunkSource& operator=(const ChunkSource&) = delete;
  virtual ~ChunkSource() = default;

  /// Fills `to`, which has room for a whole chunk, also at an edge, and is aligned to a cache line.
  /// Many threads call it at once. Each may take twice that much as a `CodecBuffer`. An error
  /// completes "cannot read chunk (2, 3) of 'grid.zarr': ".
  virtual void decode(const Dims& position, std::span<std::byte> to) const = 0;

  /// Fails if the file has changed since it was opened. A call runs it before and after it reads.
  virtual void check_unchanged() const = 0;

  /// Whether its chunks are made from those of another, which are the ones to count and to blame.
  virtual bool is_derived() const { return false; }

  const ChunkGrid grid;
  const std::string name;
};

/// Working memory on any thread. It counts against the budget, and does not spill. A few MiB are
/// never refused.
class CodecBuffer {
 public:
  explicit CodecBuffer(int64_t bytes = 0);
  std::span<std::byte> bytes() const { return {memory_.data(), memory_.data() + memory_.bytes()}; }

 private:
  Allocation memory_;
};

/// For a chunk that was never written.
void fill_elements(std::span<std::byte> to, DType dtype, uint64_t bits);

/// It is read-only, and lies in the order of the source's chunks.
Array stored_array(std::shared_ptr<const ChunkSource> source);

/// How many chunks this process has decoded.
int64_t decoded_chunks();

}  // namespace lx
