#pragma once

#include <longaxis.h>

#include "array/array.h"

namespace lx::capi {

lx_array new_handle(const Array& x);

/// A copy, so the array stays alive even if another thread releases the handle.
Array lookup(lx_array handle, const char* name);

void release(lx_array handle);

}  // namespace lx::capi
