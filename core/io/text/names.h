// The names of rows and columns, to and from cells. A spreadsheet runs a cell that starts with
// =, +, - or @, even in quotes, so such a name is written after an apostrophe and read without it.
#pragma once

#include <string>
#include <string_view>

#include "io/text/records.h"

namespace lx::io::text {

/// Bytes that are not UTF-8 become U+FFFD, and NULs are left out.
std::string name_in(Cell cell);

/// Whether a name is read back without quotes, and is not taken for anything else.
bool is_plain_name(std::string_view name);
std::string quoted_name(std::string_view name);
/// For the first row or column, where "" would be taken for the empty corner of a header.
inline constexpr std::string_view escaped_empty_name = "\"'\"";

/// Whether it starts a row of sums, or a note such as "Source: census".
bool is_footer_name(std::string_view name);

/// Whether it has a control character that no text file has.
bool has_binary_bytes(std::string_view text);

}  // namespace lx::io::text
