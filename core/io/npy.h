#pragma once

#include <string>
#include <string_view>

#include "io/container.h"
#include "io/cursor.h"

namespace lx::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

std::unique_ptr<Container> open_npy(const std::string& path, const LoadOptions& options);
void write_npy(const SaveRequest& request);

/// Sets the dtype and the byte order from NumPy's name for them, such as "<f8".
void parse_descr(std::string_view descr, StoredArray& stored);

/// Also checks that all the data that the header promises is there.
StoredArray read_npy_header(Cursor& file);

/// Everything before the data, in version 1.0. It fills `room` bytes, unless it needs more.
std::string npy_header(const StoredArray& stored, int64_t room = 0);

/// The order in which x is best written.
Order npy_order(const Array& x);
/// How x is written, in that order.
StoredArray npy_layout(const Array& x);

}  // namespace lx::io
