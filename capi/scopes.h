#pragma once

#include <longaxis.h>

#include <vector>

namespace lx::capi {

/// The handles that a scope was given. Those that still name it as their owner are its to release.
using Scope = std::vector<lx_array>;

/// This thread's innermost one, with room for one more handle, or null.
Scope* scope_for_new_handle();

}  // namespace lx::capi
