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
  // A number such as -45.5 is no formula.
  const bool is_number = Notation().read(name).is_number();
  const bool is_negative_number = is_number && name[0] == '-' && is_digit(name[1]);
  if (!is_negative_number && std::string_view("=+-@\t\r").find(name[0]) != std::string_view::npos)
    return true;
  // A number with a comma has quotes anyway, so those would not show that it is text.
  return name.find(',') != std::string_view::npos && (is_number || is_formatted_number(name));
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
         Notation().read(name).kind == Value::text && !is_footer_name(name);
}

std::string quoted_name(std::string_view name) {
  std::string cell = needs_apostrophe(name) ? "\"'" : "\"";
  for (const char each : name) cell.append(each == '"' ? 2 : 1, each);
  return cell + '"';
}

bool is_footer_name(std::string_view name) {
  static constexpr std::array<std::string_view, 7> totals{"total", "totals", "grand total",   "sum",
                                                          "summe", "gesamt", "gesamtergebnis"};
  static constexpr std::array<std::string_view, 4> notes{"source", "note", "notes", "quelle"};
  const std::string_view label = name.substr(0, name.find(':'));
  const auto is_label = [&](std::string_view word) { return matches_in_any_case(label, word); };
  return std::ranges::any_of(totals, is_label) ||
         (label.size() < name.size() && std::ranges::any_of(notes, is_label));
}

bool has_binary_bytes(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char each) {
    return each < ' ' && (each < '\t' || each > '\r') && each != '\x1b';
  });
}

}  // namespace lx::io::text
