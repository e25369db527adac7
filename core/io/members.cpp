#include "io/members.h"

#include <locale>

namespace lx::io {
namespace {

/// The length of the longest start of `text` that is UTF-8.
size_t valid_bytes(std::string_view text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  return std::use_facet<Decoder>(std::locale::classic())
      .length(state, first, first + text.size(), text.size());
}

}  // namespace

void StoredArray::check_within(int64_t available) const {
  if (bytes() > available) {
    fail(Status::format_error, "it is truncated: shape ", shape, " of ", dtype, " takes ", bytes(),
         " bytes, and ", available, " are left");
  }
}

Array StoredArray::view(const std::shared_ptr<Mapping>& mapping, bool read_only) const {
  const Dims strides = contiguous_strides(shape, axis_order(shape.size(), order));
  return {mapping, mapping->data() + offset, dtype, shape, strides, read_only};
}

std::string unnamed(int64_t position) { return "arr_" + to_text(position); }

void check_member_count(uint64_t count) {
  if (count > max_members)
    fail(Status::unsupported, "it has more arrays than the limit of ", max_members);
}

void check_name(std::string_view name, Status status) {
  if (std::ssize(name) > max_name_bytes)
    fail(status, "the name ", excerpt(name), " is longer than ", max_name_bytes, " bytes");
  if (valid_bytes(name) < name.size() || name.find('\0') != std::string_view::npos)
    fail(status, "the name ", excerpt(name), " is not UTF-8 text");
}

void check_rank(uint64_t rank) {
  if (rank > max_rank) fail(Status::unsupported, "a shape has more than ", max_rank, " axes");
}

std::string excerpt(std::string_view text) {
  constexpr size_t most_bytes = 80;
  std::string shown(text.substr(0, most_bytes));
  for (size_t at = 0; (at += valid_bytes(std::string_view(shown).substr(at))) < shown.size();)
    shown[at] = '?';
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  std::ranges::replace_if(shown, is_control, '?');
  return "'" + shown + (text.size() > most_bytes ? "...'" : "'");
}

}  // namespace lx::io
