#include "options.h"

#include <locale>

namespace lx::cli {

CLI::Option* add_value(Command& command, const std::string& names, const std::string& type,
                       const std::string& help, const TakeValue& take) {
  return command.add_option(names, CLI::callback_t(), help)->type_name(type)->each(take);
}

CLI::Option* add_values(Command& command, const std::string& names, const std::string& type,
                        const std::string& help, const TakeValue& take) {
  return add_value(command, names, type, help, take)->take_all();
}

void add_count(Command& command, const std::string& names, const std::string& help, int64_t& count,
               int64_t least) {
  add_value(command, names, "N", help + " (" + std::to_string(count) + ")",
            [&count, least](const std::string& text) { count = number_in(text, least); });
}

CLI::Option* add_integers(Command& command, const std::string& names, const std::string& help,
                          std::vector<int64_t>& list) {
  return add_values(command, names, "N,...", help,
                    [&list](const std::string& text) { list.push_back(number_in<int64_t>(text)); })
      ->delimiter(',');
}

CLI::Option* add_text(Command& command, const std::string& names, const std::string& type,
                      const std::string& help, std::optional<std::string>& place) {
  return add_value(command, names, type, help, [&place](const std::string& text) { place = text; });
}

CLI::Option* add_dtype(Command& command, const std::string& names, const std::string& help,
                       std::optional<DType>& place) {
  return add_value(command, names, "DTYPE", help, [&place](const std::string& text) {
    std::string known;
    for (const DType dtype : dtypes) {
      if (name_of(dtype) == text) return void(place = dtype);
      known += " " + name_of(dtype);
    }
    throw CLI::ValidationError("'" + text + "' is not one of" + known);
  });
}

int64_t budget_in(const std::string& text) {
  const std::string number = text.substr(0, text.find_first_not_of("0123456789."));
  std::string unit = text.substr(number.size());
  for (char& letter : unit) letter = std::tolower(letter, std::locale::classic());
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (!number.empty() && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
      const double bytes = number_in<double>(number) * scale;
      if (bytes < 0x1p26) throw CLI::ValidationError(text + " is less than 64M");
      return static_cast<int64_t>(std::min(bytes, 0x1p62));
    }
    scale *= 1024;
  }
  throw CLI::ValidationError("'" + text + "' is not a size, such as 500M or 1.5G");
}

}  // namespace lx::cli
