// A save of arrays to the file that they are mapped from for writing. The file has their elements
// already, and replacing it would part it from them.
#pragma once

#include <span>
#include <string>

#include "io/formats.h"

namespace lx::io {

/// Gives the header the arrays' missing-value codes, if it has others, and flushes the elements.
/// Refuses codes that it has no room for. `are_mapped_from` must hold.
void save_in_place(const std::string& path, const Format& format,
                   std::span<const NamedArray> arrays);

}  // namespace lx::io
