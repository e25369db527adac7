#pragma once

#include <string>
#include <string_view>

#include "io/cursor.h"
#include "io/members.h"

namespace lx::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Also checks that all the data that the header promises is there.
StoredArray read_npy_header(Cursor& file);

/// Everything before the data, in version 1.0.
std::string npy_header(DType dtype, const Dims& shape, Order order);

/// The order in which x is best written.
Order npy_order(const Array& x);

}  // namespace lx::io
