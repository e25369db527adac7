// What the text of a path says.
#pragma once

#include <string>
#include <string_view>

namespace lx::io {

/// Refuses "scheme://" at the start, and "scheme:/", which the path types of hosts make of it.
void check_not_url(const std::string& path);

/// With its dot, in lower case.
std::string ending_of(std::string_view path);
/// For one in lower case, such as ".csv.gz". The path may have it in any case.
bool has_ending(std::string_view path, std::string_view ending);
/// Whether it names a well-known format that we do not write.
bool has_foreign_ending(std::string_view path);

}  // namespace lx::io
