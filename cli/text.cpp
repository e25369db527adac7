#include "text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cwchar>
#include <cwctype>

namespace lx::cli {
namespace {

constexpr wchar_t not_utf8 = 0xFFFD;

/// Calls `visit(character, its bytes)`.
template <class Visitor>
void for_each_character(std::string_view text, const Visitor& visit) {
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t character = 0;
    size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
    if (length > text.size() || character > 0x10FFFF) character = not_utf8, length = 1;
    length = std::max<size_t>(length, 1);
    visit(character, text.substr(0, length));
    text.remove_prefix(length);
  }
}

/// These would turn the rest of a line round.
bool sets_direction(wchar_t character) {
  return (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for_each_character(text, [&](wchar_t character, std::string_view bytes) {
    const bool is_valid = character != not_utf8 || bytes.size() > 1;
    if (is_valid && std::iswprint(character) && !sets_direction(character)) {
      shown += bytes;
    } else {
      for (const unsigned char byte : bytes) shown += formatted("\\x%02x", byte);
    }
  });
  return shown;
}

int64_t width_of(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return std::ssize(text);
  int64_t width = 0;
  for_each_character(
      text, [&](wchar_t character, std::string_view) { width += std::max(wcwidth(character), 0); });
  return width;
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for_each_character(text, [&](wchar_t character, std::string_view bytes) {
    const auto code = std::bit_cast<uint32_t>(character);
    if (code > 0xFFFF) {
      quoted += formatted("\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    } else if (code < ' ' || code > '~' || code == '"' || code == '\\') {
      quoted += formatted("\\u%04x", code);
    } else {
      quoted += bytes;
    }
  });
  return quoted + '"';
}

std::string formatted(const char* format, ...) {
  std::array<char, 128> text{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  return text.data();
}

std::string size_text(double bytes) {
  if (bytes < 999.5) return formatted("%.0f B", bytes);
  const int thousands = std::clamp(static_cast<int>(std::log10(bytes / 0.99995) / 3), 1, 6);
  return formatted("%.1f %cB", bytes / std::pow(1000, thousands), " kMGTPE"[thousands]);
}

std::string duration_text(double seconds) {
  const double all = std::ceil(seconds);
  const double minutes = std::floor(all / 60);
  const std::string end = formatted(":%02.0f", std::fmod(all, 60));
  if (minutes < 60) return formatted("%.0f", minutes) + end;
  return formatted("%.0f:%02.0f", std::floor(minutes / 60), std::fmod(minutes, 60)) + end;
}

}  // namespace lx::cli
