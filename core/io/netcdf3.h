// NetCDF's classic formats: CDF-1, CDF-2 with 64-bit offsets, and CDF-5 with 64-bit extents.
// NetCDF-4 is HDF5.
#pragma once

#include <string_view>

#include "io/container.h"

namespace lx::io {

inline bool starts_like_netcdf3(std::string_view start) {
  return start.starts_with("CDF\1") || start.starts_with("CDF\2") || start.starts_with("CDF\5");
}

std::unique_ptr<Container> open_netcdf3(const std::string& path, const LoadOptions& options);

}  // namespace lx::io
