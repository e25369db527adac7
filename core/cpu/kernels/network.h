#pragma once

#include <cstdint>

#include "array/dtype.h"

namespace lx::cpu {

/// The rows that a network takes are a multiple of this long.
inline constexpr int64_t network_row_bytes = 64;

/// Sorts each column of a packed matrix of unsigned keys, which have the dtype's width.
struct SortingNetwork {
  void (*sort)(void* keys, int64_t rows, int64_t columns);
  /// Also fills a matrix of the same kind with the row that each key came from.
  void (*sort_stably)(void* keys, void* places, int64_t rows, int64_t columns);
  /// How many columns an instruction works on.
  int64_t lanes;
};

SortingNetwork sorting_network(DType dtype);

}  // namespace lx::cpu
