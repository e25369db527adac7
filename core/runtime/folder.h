// Walking folders without allocating, so that a draft can be removed when memory has run out.
#pragma once

#include "runtime/function_ref.h"

namespace lx {

/// Calls `visit(name, is_folder)` for each entry of an open folder but "." and "..". A link is no
/// folder. Gives the error, or 0.
int for_each_entry(int folder, FunctionRef<void(const char*, bool)> visit);

/// As much as it can of a folder, whose name may be relative to an open one.
void remove_folder(int around, const char* name) noexcept;

}  // namespace lx
