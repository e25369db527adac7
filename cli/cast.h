#pragma once

#include "input.h"

namespace lx::cli {

/// The input in another dtype, deferred, and missing where it was. It throws if any other value
/// would change, unless `lossy`.
Array cast(const Input& input, DType dtype, bool lossy);

}  // namespace lx::cli
