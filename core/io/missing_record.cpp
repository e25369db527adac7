#include "io/missing_record.h"

#include <charconv>

#include "io/members.h"

namespace lx::io {
namespace {

constexpr std::string_view logical_suffix = " logical";

/// The number that the text starts with, or 0.
template <class Integer>
Scalar leading(std::string_view text) {
  Integer number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return Scalar(number);
}

}  // namespace

std::string missing_record(const MissingCode& missing) {
  return to_text(missing.code) + to_text(missing.logical ? logical_suffix : "");
}

MissingCode parse_missing_record(std::string_view record, DType dtype) {
  const auto refuse = [&](const auto&... cause) {
    fail(Status::format_error, "its missing-value code is ", excerpt(record), ", ", cause...);
  };
  const bool logical = record.ends_with(logical_suffix);
  const auto digits = record.substr(0, record.size() - (logical ? logical_suffix.size() : 0));
  const Scalar code =
      digits.starts_with('-') ? leading<int64_t>(digits) : leading<uint64_t>(digits);
  if (to_text(code) != digits) refuse("which is not a plain decimal integer of up to 64 bits");
  if (!is_integer(dtype)) refuse("but only an integer dtype takes one, not ", dtype);
  if (!code.fits(dtype)) refuse("which ", dtype, " cannot hold");
  return {code, logical, dtype};
}

}  // namespace lx::io
