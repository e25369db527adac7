#pragma once

#include <memory>

#include "hdf5/library.h"

namespace lx::io::hdf5 {

/// Null for one that only stands for a dimension of NetCDF-4. `file` is kept alive. Without
/// `is_in_file`, a link has led to another.
std::shared_ptr<const Dataset> open_dataset(Handle dataset, std::shared_ptr<const void> file,
                                            bool is_in_file, bool follows_external);

[[noreturn]] void refuse_external(const char* what);

}  // namespace lx::io::hdf5
