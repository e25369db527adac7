// Elements as the shortest text that reads back to the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "array/missing.h"

namespace lx::io::text {

/// With a separator, and room to spare.
inline constexpr int64_t max_cell_bytes = 32;

/// Writes `count` elements, each followed by the separator, and gives the end of the text.
char* write_cells(const std::byte* elements, int64_t count, DType dtype,
                  const std::optional<MissingCode>& missing, char separator, char* to);

}  // namespace lx::io::text
