#pragma once

#include <longaxis.h>

#include "array/array.h"
#include "scopes.h"

namespace lx::capi {

/// It belongs to this thread's innermost scope, if there is one.
lx_array new_handle(const Array& x);
/// Null if no scope owns it, or it has been released.
const Scope* owner_of(lx_array handle);
/// The scope has room for it, or is null for none.
void give_to(Scope* scope, lx_array handle);

/// A copy, so the array stays alive even if another thread releases the handle.
Array lookup(lx_array handle, const char* name);

void release(lx_array handle);

}  // namespace lx::capi
