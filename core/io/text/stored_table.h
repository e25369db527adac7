#pragma once

#include <memory>

#include "array/array.h"
#include "io/text/blocks.h"

namespace lx::io::text {

/// A stored array whose chunks are bands of rows, parsed when they are read. The file is not gzip,
/// and has been checked for the dtype.
Array stored_table(std::shared_ptr<const TextFile> file, const Layout& layout, BlockIndex index,
                   DType dtype);

}  // namespace lx::io::text
