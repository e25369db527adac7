#pragma once

#include <cstdint>
#include <string>

#include "array/array.h"

namespace lx::io {

enum class LoadMode : int32_t { copy, map, map_writable };

Array load_npy(const std::string& path, LoadMode mode);
void save_npy(const std::string& path, const Array& x);

}  // namespace lx::io
