#pragma once

#include <span>
#include <string>

#include "io/members.h"

namespace lx::io {

/// The end of the path chooses the format.
void save(const std::string& path, const Array& x, bool compress);
void save_all(const std::string& path, std::span<const NamedArray> arrays, bool compress);

/// A new .npy file of zeros, mapped for writing.
Array create_file(const std::string& path, DType dtype, const Dims& shape, Order order);

}  // namespace lx::io
