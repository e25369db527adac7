#pragma once

#include <longaxis.h>

#include "array/array.h"

namespace lx::capi {

/// It belongs to this thread's innermost scope, if there is one.
lx_array new_handle(const Array& x);
bool is_live(lx_array handle);

/// A copy, so the array stays alive even if another thread releases the handle.
Array lookup(lx_array handle, const char* name);

void release(lx_array handle);

}  // namespace lx::capi
