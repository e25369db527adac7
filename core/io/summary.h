#pragma once

#include <string>

#include "array/array.h"

namespace lx::io {

/// The elements in nested brackets. Of a large array, it reads only the few that it shows.
std::string summary(const Array& x);

}  // namespace lx::io
