#include "input.h"

#include <cstring>
#include <filesystem>

#include "budget.h"
#include "meter.h"

namespace lx::cli {
namespace {

/// Gives what `call(options)` does. Only for text does that take long.
template <class Options, class Call>
auto read_with(const Source& source, Options options, const Call& call) {
  const Reading& given = source.reading;
  options.follow_external = given.follow_external;
  options.dtype = given.dtype;
  options.separator = given.separator;
  options.decimal = given.decimal;
  options.header = given.header;
  options.row_names = given.row_names;
  options.skip_lines = given.skip_lines;
  if (!given.columns.empty()) options.columns = given.columns;
  if (!given.named_columns.empty()) options.named_columns = given.named_columns;
  if (!given.missing_words.empty()) options.missing_words = given.missing_words;
  const auto bytes = static_cast<double>(file_bytes(source.path).value_or(0));
  try {
    return Meter::watching("reading", bytes, [&] { return call(source.path, options); });
  } catch (const FormatError& error) {
    if (!std::strstr(error.what(), "pass ")) throw;
    throw FormatError(error.what() + std::string(" (see 'Text files' in --help)"));
  }
}

template <class Options, class Call>
auto map_or_read(const Source& source, Options options, const Call& call) {
  try {
    options.mode = LoadMode::map;
    return read_with(source, options, call);
  } catch (const Unsupported&) {
    const BudgetShare share(1.0 / 2);
    options.mode = LoadMode::copy;
    return read_with(source, options, call);
  }
}

Array open_one(const Source& source) try {
  return map_or_read(source, LoadOptions{.member = source.member}, load);
} catch (const InvalidArgument&) {
  const size_t count = source.member ? 1 : members_of(source).size();
  if (count <= 1) throw;
  throw InvalidArgument("'" + source.path + "' holds " + std::to_string(count) +
                        " arrays; name one with --member, or list them with 'longaxis info'");
}

}  // namespace

std::vector<MemberInfo> members_of(const Source& source) {
  return read_with(source, MembersOptions(), members);
}

std::optional<int64_t> file_bytes(const std::string& path) {
  std::error_code is_no_file;
  const auto bytes = static_cast<int64_t>(std::filesystem::file_size(path, is_no_file));
  return is_no_file ? std::nullopt : std::optional(bytes);
}

Input::Input(const Source& source) : Input(source, open_one(source)) {}

Input::Input(Source source, const Array& all)
    : source_(std::move(source)),
      array_(slice(all, source_.slice)),
      selection_(source_.slice, all.shape()) {}

bool Input::has_labels(int64_t file_axis) const {
  if (file_axis > 1) return false;
  if (!labels_.contains(file_axis)) {
    labels_[file_axis] =
        read_with(source_, LoadLabelsOptions(), [&](const auto& path, const auto& options) {
          return load_labels(path, file_axis, options);
        });
  }
  return !labels_[file_axis].empty();
}

bool Input::has_labels_to_show(int64_t file_axis) const try {
  return has_labels(file_axis);
} catch (const OutOfMemory&) {
  labels_[file_axis].clear();
  return false;
}

const std::string& Input::label(int64_t file_axis, int64_t position) const {
  return labels_.at(file_axis).at(position);
}

std::vector<Member> open_all(const Source& source) {
  return map_or_read(source, LoadAllOptions(), load_all);
}

std::pair<Input, Input> open_both(const Source& a, const Source& b) {
  const auto open = [](Source source) {
    try {
      return Input(source);
    } catch (const Unsupported&) {
      source.reading = source.reading.without_text_options();
      return Input(source);
    }
  };
  return {open(a), open(b)};
}

}  // namespace lx::cli
