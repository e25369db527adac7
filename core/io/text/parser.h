#pragma once

#include <cstddef>
#include <cstdint>

#include "io/text/layout.h"
#include "io/text/tally.h"

namespace lx::io::text {

/// Where the elements of rows go.
struct Destination {
  /// Unless the layout gives it, it is a guess: what it cannot hold is tallied and stored wrongly.
  DType dtype;
  /// With null, the rows are only checked and tallied.
  std::byte* elements = nullptr;
  int64_t most_rows = INT64_MAX;
};

/// Reads from the start of a line, until the text ends or a row has no room.
Tally parse_rows(const RecordReader& reader, const Layout& layout, const Destination& to);

/// Passes over at most so many, and gives how many there were.
int64_t skip_rows(RecordReader& reader, const Layout& layout, int64_t most_rows = INT64_MAX);

}  // namespace lx::io::text
