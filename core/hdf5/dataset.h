#pragma once

#include <memory>
#include <optional>

#include "hdf5/netcdf4.h"

namespace lx::io::hdf5 {

/// What a dataset needs to know of the file that it was reached from.
struct Origin {
  /// It is kept alive.
  std::shared_ptr<const void> file;
  /// False if a link has led to another.
  bool is_in_file;
  bool follows_external;
  /// Null unless the file is NetCDF-4.
  DimensionLengths* dimensions;
};

std::shared_ptr<const Dataset> open_dataset(Handle dataset, const Origin& origin);

[[noreturn]] void refuse_external(const char* what);

}  // namespace lx::io::hdf5
