#pragma once

#include <longaxis.h>

namespace lx::capi {

/// Comes before each `add_to_scope`, which then cannot fail.
void make_room_in_scope();
/// Gives a new handle to this thread's innermost scope, if it has one.
void add_to_scope(lx_array handle) noexcept;

}  // namespace lx::capi
