// Zarr 2 and 3, in a folder.
#pragma once

#include <memory>
#include <string>

#include "io/container.h"

namespace lx::io {

/// Whether it is a folder with the metadata of an array or a group.
bool is_zarr(const std::string& path);
bool is_zarr_metadata(const std::string& path);

std::unique_ptr<Container> open_zarr(const std::string& path, const LoadOptions& options);

/// Version 3: one array, or a group if the arrays are named.
void write_zarr(const SaveRequest& request);

}  // namespace lx::io
