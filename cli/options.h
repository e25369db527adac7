// The kinds of option. Their values are read here, since CLI11 would take 010 for 8.
#pragma once

#include <CLI/App.hpp>
#include <charconv>
#include <cmath>
#include <longaxis.hpp>

namespace lx::cli {

using Command = CLI::App;
using TakeValue = std::function<void(const std::string&)>;

CLI::Option* add_value(Command& command, const std::string& names, const std::string& type,
                       const std::string& help, const TakeValue& take);
/// For an option that may be repeated.
CLI::Option* add_values(Command& command, const std::string& names, const std::string& type,
                        const std::string& help, const TakeValue& take);

/// Its help ends in the present value, which is the default.
void add_count(Command& command, const std::string& names, const std::string& help, int64_t& count,
               int64_t least = 0);
CLI::Option* add_integers(Command& command, const std::string& names, const std::string& help,
                          std::vector<int64_t>& list);
CLI::Option* add_text(Command& command, const std::string& names, const std::string& type,
                      const std::string& help, std::optional<std::string>& place);
CLI::Option* add_dtype(Command& command, const std::string& names, const std::string& help,
                       std::optional<DType>& place);

/// In bytes, from a size such as "1.5G".
int64_t budget_in(const std::string& text);

template <class Number>
Number number_in(const std::string& text, Number least = std::numeric_limits<Number>::lowest()) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || !std::isfinite(static_cast<double>(number))) {
    throw CLI::ValidationError("'" + text + "' is not a " +
                               (std::is_integral_v<Number> ? "whole" : "finite") + " number");
  }
  if (number < least)
    throw CLI::ValidationError(text + " is less than " + std::to_string(std::llround(least)));
  return number;
}

}  // namespace lx::cli
