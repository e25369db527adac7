// A slab of whole chunks at a time is copied to memory, from any device or expression, and cut up.
#include "io/chunked/chunk_writer.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "backend/devices.h"
#include "io/compressed_room.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/threads.h"
#include "source/chunk_cache.h"
#include "source/footprint.h"

namespace lx::io {
namespace {

void check_paths(std::span<const NamedArray> arrays) {
  std::set<std::string_view> names;
  for (const NamedArray& each : arrays) names.insert(each.name);
  for (const std::string_view name : names) {
    if (std::ranges::count(name, '/') >= max_group_depth)
      fail(Status::invalid_argument, "the name ", excerpt(name), " has groups nested more than ",
           max_group_depth, " deep");
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = name.find('/', start);
      if (name.substr(start, end - start).find_first_not_of('.') == std::string_view::npos) {
        fail(Status::invalid_argument, "the name ", excerpt(name),
             " has a part that is empty or only dots, which names no group or array");
      }
      if (end != std::string_view::npos && names.contains(name.substr(0, end))) {
        fail(Status::invalid_argument, "the name ", excerpt(name), " needs a group ",
             excerpt(name.substr(0, end)), ", but that is an array");
      }
    }
  }
}

/// The extents in x of the chunks that it is read from, or else ones.
Dims source_chunk_shape(const Array& x) {
  Dims shape = Dims::filled(x.rank(), 1);
  for (const Array& leaf : leaves_with_chunks(x)) {
    const std::optional<Footprint> footprint = Footprint::of(leaf);
    if (!footprint || footprint->repeats()) continue;
    for (int64_t axis = 0; axis < x.rank(); ++axis)
      shape[axis] = std::min(footprint->cuts(axis).period(), x.shape()[axis]);
    break;
  }
  return shape;
}

/// A stored array's own, unless they are tiny or huge. Otherwise as near to a cube as the shape
/// allows, which serves a slice along any axis.
Dims default_chunk_shape(const Array& x) {
  constexpr int64_t leeway = 32;
  const int64_t usual = settings().chunk_bytes / x.item_bytes();
  Dims shape = source_chunk_shape(x);
  if (shape.product() > std::max<int64_t>(usual / leeway, 1) && shape.product() <= usual * leeway)
    return shape;
  shape = x.shape();
  for (int64_t& extent : shape) extent = std::max<int64_t>(extent, 1);
  while (shape.product() > usual) halve_longest(shape);
  return shape;
}

/// Enough to keep all cores encoding. Each is held until it is written.
int64_t chunks_at_a_time(const ChunkGrid& grid) {
  constexpr int64_t most_each = 512;
  constexpr int64_t share_of_room = 8;
  const int64_t each =
      std::clamp<int64_t>(8 * settings().chunk_bytes / grid.chunk_bytes(), 1, most_each);
  return std::clamp<int64_t>(chunk_cache::room() / share_of_room / grid.chunk_bytes(), 1,
                             each * thread_limit());
}

/// In chunks. It has that many, and if there is room covers those that x is read from.
Dims slab_shape(const Array& x, const ChunkGrid& grid) {
  const int64_t affordable = std::max<int64_t>(chunk_cache::room() / 2 / grid.chunk_bytes(), 1);
  Dims shape = source_chunk_shape(x);
  for (int64_t axis = 0; axis < x.rank(); ++axis)
    shape[axis] = ceil_div(shape[axis], grid.chunk_shape[axis]);
  while (shape.product() > affordable) halve_longest(shape);
  const int64_t wanted = chunks_at_a_time(grid);
  const Dims counts = grid.counts();
  for (const int64_t axis : x.axis_order().reversed()) {
    const int64_t factor = std::max<int64_t>(wanted / shape.product(), 1);
    shape[axis] = std::min(shape[axis] * factor, counts[axis]);
  }
  return shape;
}

/// `part` is a box of a row-major array in memory.
CodecBuffer padded_chunk(const Array& part, const ChunkGrid& grid) {
  CodecBuffer chunk(grid.chunk_bytes());
  if (part.shape() != grid.chunk_shape) std::ranges::fill(chunk.bytes(), std::byte{});
  const int64_t outer = std::max<int64_t>(part.rank() - 1, 0);
  const Dims rows = part.shape().first(outer);
  const int64_t row_bytes = part.bytes() / rows.product();
  const int64_t pitch = grid.chunk_shape.from(outer).product() * part.item_bytes();
  for (int64_t row = 0; row < rows.product(); ++row) {
    const Dims index = unraveled(row, rows);
    int64_t offset = 0;
    for (int64_t axis = 0; axis < outer; ++axis) offset += index[axis] * part.strides()[axis];
    std::memcpy(&chunk.bytes()[raveled(index, grid.chunk_shape.first(outer)) * pitch],
                part.data() + offset * part.item_bytes(), row_bytes);
  }
  return chunk;
}

bool are_zeros(std::span<const std::byte> bytes) {
  return bytes.front() == std::byte{} &&
         std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

/// The elements of a box of chunks.
Box elements_of(const Box& chunks, const Dims& chunk_shape, const Dims& shape) {
  Box box = chunks;
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    box.start[axis] *= chunk_shape[axis];
    box.shape[axis] = std::min(box.shape[axis] * chunk_shape[axis], shape[axis] - box.start[axis]);
  }
  return box;
}

}  // namespace

void halve_longest(Dims& shape) {
  int64_t& longest = *std::ranges::max_element(shape);
  longest = ceil_div(longest, 2);
}

std::vector<ChunkGrid> plan_chunks(const SaveRequest& request) {
  check_paths(request.arrays);
  const std::optional<Dims>& given = request.options.chunks;
  bool is_used = false;
  std::vector<ChunkGrid> grids;
  for (const auto& [name, x] : request.arrays) {
    const bool applies = given && (given->size() == x.rank() || !request.are_named);
    is_used = is_used || applies;
    ChunkGrid grid{x.dtype(), x.shape(), applies ? *given : default_chunk_shape(x),
                   axis_order(x.rank(), Order::row_major)};
    for (int64_t axis = 0; axis < std::min(x.rank(), grid.chunk_shape.size()); ++axis)
      grid.chunk_shape[axis] =
          std::min(grid.chunk_shape[axis], std::max<int64_t>(x.shape()[axis], 1));
    grid.check(Status::invalid_argument);
    grids.push_back(grid);
  }
  if (given && !is_used)
    fail(Status::invalid_argument, "chunks is ", *given, ", but no array has as many axes");
  return grids;
}

void write_chunks(const Array& x, const ChunkGrid& grid, const Codecs& codecs, bool omits_zeros,
                  ChunkSink write) {
  if (x.size() == 0) return;
  const Dims single = Dims::filled(x.rank(), 1);
  const int64_t at_a_time = chunks_at_a_time(grid);
  for_each_box(grid.counts(), slab_shape(x, grid), x.axis_order(), [&](const Box& chunks) {
    const Array part = elements_of(chunks, grid.chunk_shape, grid.shape).of(x);
    const Array slab = allocate(part.shape(), x.dtype(), Device{});
    {
      const Preparation reading;
      copy_between(part, slab);
    }
    for (const Span some : Partition(chunks.shape.product(), at_a_time)) {
      std::vector<Encoded> encoded(some.count);
      const Team team = Team::for_work(some.count, 16 * grid.chunk_bytes());
      team.run(some.count, [&](int64_t index, int64_t /*worker*/) {
        const Box box = elements_of({unraveled(some.first + index, chunks.shape), single},
                                    grid.chunk_shape, slab.shape());
        CodecBuffer chunk = padded_chunk(box.of(slab), grid);
        if (!omits_zeros || !are_zeros(chunk.bytes()))
          encoded[index] = encode(codecs, std::move(chunk));
        checkpoint(box.shape.product());
      });
      for (int64_t index = 0; index < some.count; ++index) {
        write(chunks.index_at(some.first + index), encoded[index].bytes);
        poll();
      }
    }
  });
}

void check_room_for_chunks(const SaveRequest& request, const Codecs& codecs, int64_t room) {
  check_compressed_room(request.path, request.arrays, room,
                        [&](std::span<const std::byte> samples) {
                          CodecBuffer plain(std::ssize(samples));
                          std::ranges::copy(samples, plain.bytes().begin());
                          return std::ssize(encode(codecs, std::move(plain)).bytes);
                        });
}

}  // namespace lx::io
