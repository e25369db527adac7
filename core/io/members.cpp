#include "io/members.h"

#include <nlohmann/json.hpp>

namespace lx::io {
namespace {

using Invalid = nlohmann::json::error_handler_t;

/// With escapes for control characters, and with what is not UTF-8 replaced or left out.
std::string escaped(std::string_view text, Invalid invalid) {
  const std::string string = nlohmann::json(text).dump(-1, ' ', false, invalid);
  return string.substr(1, string.size() - 2);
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

int64_t padded_header_bytes(int64_t bytes, int64_t room) {
  constexpr int64_t data_alignment = 64;
  return bytes <= room ? room : round_up(bytes, data_alignment);
}

std::string unnamed(int64_t position) { return "arr_" + to_text(position); }

void check_member_count(uint64_t count) {
  if (count > max_members)
    fail(Status::unsupported, "it has more arrays than the limit of ", max_members);
}

bool is_utf8(std::string_view text) {
  return escaped(text, Invalid::replace) == escaped(text, Invalid::ignore);
}

void check_name(std::string_view name, Status status) {
  if (std::ssize(name) > max_name_bytes)
    fail(status, "the name ", excerpt(name), " is longer than ", max_name_bytes, " bytes");
  if (!is_utf8(name) || name.find('\0') != std::string_view::npos)
    fail(status, "the name ", excerpt(name), " is not UTF-8 text");
}

void check_rank(uint64_t rank) {
  if (rank > max_rank) fail(Status::unsupported, "a shape has more than ", max_rank, " axes");
}

void refuse_dtype(const std::string& name) {
  fail(Status::unsupported, "its dtype is ", name,
       ", which is not a bool, integer or float of up to 64 bits");
}

Member described_or_refused(const std::string& name, FunctionRef<Member()> describe) try {
  return describe();
} catch (const Error& error) {
  if (error.status() == Status::cancelled) throw;
  return {.name = name,
          .refusal = Error(error.status(), "array " + excerpt(name) + ": " + error.what())};
}

std::string member_in_file(const std::string& name, const std::string& path) {
  return (name.empty() ? "" : excerpt(name) + " in ") + "'" + path + "'";
}

std::string excerpt(std::string_view text) {
  constexpr size_t most_bytes = 80;
  return "'" + escaped(text.substr(0, most_bytes), Invalid::replace) +
         (text.size() > most_bytes ? "...'" : "'");
}

}  // namespace lx::io
