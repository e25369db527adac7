#include "selection.h"

#include <algorithm>
#include <charconv>

namespace lx::cli {
namespace {

/// Without the spaces around them.
std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string_view part = text.substr(start, end - start);
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
    start = end + 1;
  }
  return parts;
}

Subscript parse_subscript(std::string_view text) {
  if (text == "...") return ellipsis;
  const auto refusal = [&] {
    return InvalidArgument("--slice: '" + std::string(text) +
                           "' is not an index, start:stop, start:stop:step or ...");
  };
  std::vector<std::optional<int64_t>> numbers;
  for (const std::string_view part : parts_of(text, ':')) {
    numbers.emplace_back();
    if (part.empty()) continue;
    int64_t& number = numbers.back().emplace();
    const auto [end, error] = std::from_chars(part.begin(), part.end(), number);
    if (error != std::errc() || end != part.end() || number == LX_NONE) throw refusal();
  }
  if (text.empty() || numbers.size() > 3) throw refusal();
  if (numbers.size() == 1) return numbers[0].value_or(0);
  numbers.resize(3);
  return Range{numbers[0], numbers[1], numbers[2]};
}

}  // namespace

std::vector<Subscript> parse_slice(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<Subscript> slice;
  for (const std::string_view part : parts_of(text, ',')) slice.push_back(parse_subscript(part));
  return slice;
}

Selection::Selection(const std::vector<Subscript>& slice, const Dims& shape) {
  std::vector<Subscript> each = slice;
  auto gap =
      std::ranges::find(each, LX_SUBSCRIPT_ELLIPSIS, [](Subscript s) { return s.to_c().kind; });
  if (gap != each.end()) gap = each.erase(gap);
  each.insert(gap, shape.size() - each.size(), whole);

  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    const auto [kind, range] = each[axis].to_c();
    const int64_t last = std::max<int64_t>(shape[axis] - 1, 0);
    const int64_t step = range.step == LX_NONE ? 1 : range.step;
    const int64_t start = range.start == LX_NONE ? (step > 0 ? 0 : last)
                          : range.start < 0      ? range.start + shape[axis]
                                                 : range.start;
    first_.push_back(std::clamp<int64_t>(start, 0, last));
    if (kind == LX_SUBSCRIPT_INDEX) continue;
    file_axes_.push_back(axis);
    steps_.push_back(step);
  }
}

Dims Selection::file_index(const Dims& index) const {
  Dims in_file = first_;
  for (int64_t axis = 0; axis < std::ssize(index); ++axis)
    in_file[file_axis(axis)] = file_position(axis, index[axis]);
  return in_file;
}

}  // namespace lx::cli
