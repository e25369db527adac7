#pragma once

#include "runtime/file.h"

namespace lx::io {

/// Gives a file that only its owner can open the group, extended attributes, ACL, mode and owner of
/// the one at `model`. What the system refuses is left out, in a way that admits no new reader.
void copy_permissions(const char* model, const File& file);

}  // namespace lx::io
