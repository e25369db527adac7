#pragma once

#include <memory>

#include "io/members.h"
#include "runtime/watched_file.h"
#include "source/chunk_source.h"

namespace lx::io {

/// For an array that is not in chunks: row-major runs of it that are short enough to read for a
/// few elements.
ChunkGrid runs_of(DType dtype, const Dims& shape);

/// Row-major elements that cannot be mapped as they are. With `record_bytes`, the positions of the
/// first axis are so far apart.
std::shared_ptr<const ChunkSource> strided_source(std::shared_ptr<const WatchedFile> file,
                                                  const StoredArray& stored, std::string name,
                                                  std::optional<int64_t> record_bytes = {});

}  // namespace lx::io
