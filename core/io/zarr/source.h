#pragma once

#include <memory>
#include <string>

#include "io/zarr/metadata.h"
#include "io/zarr/store.h"

namespace lx::io::zarr {

/// The chunks of the array at `key`, whose metadata is in the file of that name there.
std::shared_ptr<const ChunkSource> chunks_at(std::shared_ptr<const Store> store,
                                             const std::string& key, const char* metadata_name,
                                             ArrayMetadata metadata);

}  // namespace lx::io::zarr
