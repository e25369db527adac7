// HDF5, and so NetCDF-4 and h5ad. libhdf5 finds the chunks, in a plug-in, and we decode them.
#pragma once

#include <memory>
#include <string>

#include "io/container.h"

namespace lx::io {

/// Its signature may follow a block of the user's own.
bool is_hdf5(const File& file);

std::unique_ptr<Container> open_hdf5(const std::string& path, const LoadOptions& options);
void write_hdf5(const SaveRequest& request);

}  // namespace lx::io
