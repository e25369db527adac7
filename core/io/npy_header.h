#pragma once

#include <cstdint>
#include <string>

#include "array/array.h"
#include "io/file.h"

namespace lx::io {

struct NpyHeader {
  DType dtype = DType::float64;
  bool big_endian = false;
  Order order = Order::row_major;
  Dims shape;
  int64_t data_offset = 0;
};

/// Also checks that the file holds all the data that the header promises.
NpyHeader read_npy_header(const File& file);

/// Everything before the data, in version 1.0.
std::string npy_header_bytes(DType dtype, const Dims& shape, Order order);

}  // namespace lx::io
