// Text for people, and for JSON. A file's names may hold anything, and must stay text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lx::cli {

/// With escapes for what a terminal would act on, or what is not UTF-8.
std::string printable(std::string_view text);
/// How many columns of a terminal a printable text takes.
int64_t width_of(std::string_view text);
/// In quotes, and all in ASCII.
std::string json_string(std::string_view text);

/// As printf, for a short result.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);
/// Such as "4.3 GB".
std::string size_text(double bytes);
/// Such as "1:02:03".
std::string duration_text(double seconds);

}  // namespace lx::cli
