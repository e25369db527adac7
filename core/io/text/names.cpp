#include "io/text/names.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "io/text/values.h"

namespace lx::io::text {
namespace {

bool is_ascii(char each) { return static_cast<unsigned char>(each) < 0x80; }

/// Also with apostrophes in front, so that every name has a spelling of its own.
bool needs_apostrophe(std::string_view name) {
  const size_t first = name.find_first_not_of('\'');
  if (first == std::string_view::npos) return !name.empty();
  name.remove_prefix(first);
  if (std::string_view("=+-@\t\r").find(name[0]) != std::string_view::npos) return true;
  // A number with a comma has quotes anyway, so those would not show that it is text.
  return name.find(',') != std::string_view::npos &&
         (Notation().read(name).is_number() || is_formatted_number(name));
}

std::string as_utf8(const std::string& name) {
  using nlohmann::json;
  return json::parse(json(name).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace

std::string name_in(Cell cell) {
  std::string_view text = cell.text;
  if (text.starts_with('\'') && needs_apostrophe(text)) text.remove_prefix(1);
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\0') name += text[i];
    if (text[i] == '"' && cell.is_quoted) ++i;
  }
  return std::ranges::all_of(name, is_ascii) ? name : as_utf8(name);
}

bool is_plain_name(std::string_view name) {
  const auto is_letter = [](char each) {
    return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z');
  };
  const auto may_follow = [&](char each) {
    return is_letter(each) || is_digit(each) || each == '_' || each == '.' || each == '-';
  };
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, may_follow) &&
         Notation().read(name).kind == Value::text && !is_name_of_totals(name);
}

std::string quoted_name(std::string_view name) {
  std::string cell = needs_apostrophe(name) ? "\"'" : "\"";
  for (const char each : name) cell.append(each == '"' ? 2 : 1, each);
  return cell + '"';
}

bool is_name_of_totals(std::string_view name) {
  constexpr std::array<std::string_view, 4> words{"total", "totals", "grand total", "sum"};
  if (name.ends_with(':')) name.remove_suffix(1);
  return std::ranges::any_of(words, [&](auto word) { return matches_in_any_case(name, word); });
}

bool has_binary_bytes(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char each) {
    return each < ' ' && (each < '\t' || each > '\r') && each != '\x1b';
  });
}

}  // namespace lx::io::text
