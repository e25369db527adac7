// What the formats that are written in chunks share.
#pragma once

#include <span>
#include <vector>

#include "io/chunked/codecs.h"
#include "io/container.h"

namespace lx::io {

/// A step towards a cube.
void halve_longest(Dims& shape);

/// The row-major chunks of each array. It refuses chunks that suit none of them, and names that are
/// not distinct paths, in which "/" follows a group.
std::vector<ChunkGrid> plan_chunks(const SaveRequest& request);

using ChunkSink = FunctionRef<void(const Dims& position, std::span<const std::byte> encoded)>;

/// Encodes the chunks on all cores, and gives each to `write` on this thread. Those at an edge are
/// filled up with zeros. With `omits_zeros`, one that has nothing else is given as no bytes.
void write_chunks(const Array& x, const ChunkGrid& grid, const Codecs& codecs, bool omits_zeros,
                  ChunkSink write);

/// For a folder or a file that has this much room: refuses arrays that are far too large for it.
void check_room_for_chunks(const SaveRequest& request, const Codecs& codecs, int64_t room);

}  // namespace lx::io
