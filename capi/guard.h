// The boundary of the library: exceptions end here, as a status and a message.
#pragma once

#include <longaxis.h>

#include "array/error.h"
#include "runtime/function_ref.h"

namespace lx::capi {

/// Runs the body of the ABI function or operator called `name`.
lx_status guarded(const char* name, FunctionRef<void()> body) noexcept;

/// What a pointer that must not be null points to.
template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) fail(Status::invalid_argument, name, " is null");
  return *pointer;
}

}  // namespace lx::capi
