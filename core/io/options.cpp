#include "io/options.h"

#include <utility>

namespace lx::io {

const char* TextOptions::first_given() const {
  const std::pair<const char*, bool> options[] = {
      {"dtype", dtype.has_value()},          {"separator", separator.has_value()},
      {"decimal", decimal.has_value()},      {"header", header.has_value()},
      {"row_names", row_names.has_value()},  {"skip_lines", skip_lines.has_value()},
      {"columns", columns || named_columns}, {"missing_words", missing_words.has_value()}};
  for (const auto& [name, is_given] : options) {
    if (is_given) return name;
  }
  return nullptr;
}

}  // namespace lx::io
