// Tells a table's title, header and row names from its values. Whatever might be a row of values
// is left among them, where a bad cell is an error, and what reads well in two ways is refused.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "io/text/sample.h"

namespace lx::io::text {

enum class RowNames : uint8_t {
  none,
  /// By an option, the header or quotes.
  declared,
  /// From text in the rows of the sample, which the others must then have too.
  inferred,
};

struct Parts {
  std::optional<Profile> header;
  std::span<const Profile> rows = {};
  /// The cells of a row, with its name but without empty columns at its end.
  int64_t width = 0;
  RowNames row_names = RowNames::none;
  /// As R's write.table makes it, with no cell above the names of the rows.
  bool header_is_short = false;
};

/// They point into the sample.
Parts find_parts(Sample& sample, const TextOptions& options, const Notation& notation);

/// For a writer: whether the first of some whole lines, with no header above it, could be refused
/// as ambiguous. It is not once its last number has a plus sign.
bool is_doubtful_first_line(std::string_view lines, Dialect dialect, bool has_name);

}  // namespace lx::io::text
