#pragma once

#include "array/foreign.h"

struct DLManagedTensor;
struct DLManagedTensorVersioned;

namespace lx::io {

/// For both kinds of managed tensor. The tensor keeps x's storage alive until its deleter runs,
/// which first waits for the device. Exporting may queue work there.
template <class Managed>
Managed* to_dlpack(const Array& x);

/// Checks a tensor, and describes its elements. Owning it is left to the caller.
template <class Managed>
ForeignElements from_dlpack(const Managed& tensor);

template <class Managed>
void delete_dlpack(void* tensor);

}  // namespace lx::io
