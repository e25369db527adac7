#include "io/json.h"

#include <array>
#include <bit>
#include <nlohmann/json.hpp>

#include "exec/progress.h"
#include "io/members.h"

namespace lx::io {
namespace {

constexpr int max_depth = 128;
constexpr std::string_view digits = "0123456789";

/// The lowest code point that UTF-8 gives each number of following bytes.
constexpr std::array<uint32_t, 4> first_points{0, 0x80, 0x800, 0x10000};
constexpr uint32_t last_point = 0x10FFFF;
constexpr uint32_t high_surrogates = 0xD800;
constexpr uint32_t low_surrogates = 0xDC00;

bool is_surrogate(uint32_t point, uint32_t kind) { return point >> 10 == kind >> 10; }

void append_utf8(std::string& text, uint32_t point) {
  constexpr std::array<uint32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
  auto following = std::ranges::upper_bound(first_points, point) - first_points.begin() - 1;
  text += static_cast<char>(leads[following] | point >> 6 * following);
  while (following-- > 0) text += static_cast<char>(0x80 | (point >> 6 * following & 0x3F));
}

}  // namespace

void JsonReader::refuse() const {
  fail(Status::format_error, "its header is not JSON at byte ", position(), ": ",
       at_ < block_.size() ? excerpt(std::string_view(block_).substr(at_)) : "it ends there");
}

bool JsonReader::refill() {
  constexpr int64_t block_bytes = 64 << 10;
  poll();
  passed_ = position();
  at_ = 0;
  block_.resize(std::min(block_bytes, bytes_ - passed_));
  file_.read(std::as_writable_bytes(std::span(block_)));
  return !block_.empty();
}

char JsonReader::peek() {
  for (;; ++at_) {
    const char next = current();
    if (next != ' ' && next != '\n' && next != '\r' && next != '\t') return next;
  }
}

char JsonReader::take_any(std::string_view choices) {
  return std::ranges::find(choices, current()) == choices.end() ? '\0' : block_[at_++];
}

bool JsonReader::take_token(char token) {
  if (peek() != token) return false;
  ++at_;
  return true;
}

void JsonReader::items(char open, char close, FunctionRef<void()> visit) {
  if (!take_token(open)) refuse();
  if (++depth_ > max_depth)
    fail(Status::format_error, "its header is nested more than ", max_depth, " deep");
  if (peek() != close) {
    visit();
    while (take_token(',')) visit();
  }
  if (!take_token(close)) refuse();
  --depth_;
}

void JsonReader::object(int64_t most_key_bytes, FunctionRef<void(std::string&)> visit) {
  items('{', '}', [&] {
    std::string key = string(most_key_bytes);
    if (!take_token(':') || peek() == '\0') refuse();
    visit(key);
  });
}

void JsonReader::array(FunctionRef<void()> visit) { items('[', ']', visit); }

uint32_t JsonReader::hex_digits() {
  uint32_t value = 0;
  for (int place = 0; place < 4; ++place) {
    const char digit = take_any("0123456789abcdefABCDEF");
    if (!digit) refuse();
    value = 16 * value + (digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
  }
  return value;
}

uint32_t JsonReader::escaped_point() {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  if (const char letter = take_any(letters)) return meanings[letters.find(letter)];
  if (!take_any("u")) refuse();
  const uint32_t first = hex_digits();
  if (!is_surrogate(first, high_surrogates)) return first;
  const uint32_t second = take_any("\\") && take_any("u") ? hex_digits() : 0;
  if (!is_surrogate(second, low_surrogates)) refuse();
  return first_points.back() + ((first - high_surrogates) << 10) + (second - low_surrogates);
}

uint32_t JsonReader::encoded_point() {
  const auto lead = static_cast<uint8_t>(current());
  const int length = std::countl_one(lead);
  if (lead < ' ' || length == 1 || length > 4) refuse();
  ++at_;
  if (length == 0) return lead;
  uint32_t point = lead & 0x7F >> length;
  for (int place = 1; place < length; ++place, ++at_) {
    const auto next = static_cast<uint8_t>(current());
    if (std::countl_one(next) != 1) refuse();
    point = point << 6 | (next & 0x3F);
  }
  if (point < first_points[length - 1] || point > last_point) refuse();
  return point;
}

std::string JsonReader::string(int64_t most_bytes) {
  if (!take_token('"')) refuse();
  std::string text;
  for (char next = current(); next != '"'; next = current()) {
    if (next == '\\') ++at_;
    const uint32_t point = next == '\\' ? escaped_point() : encoded_point();
    if (is_surrogate(point, high_surrogates) || is_surrogate(point, low_surrogates)) refuse();
    if (std::ssize(text) <= most_bytes) append_utf8(text, point);
  }
  ++at_;
  return text;
}

std::string JsonReader::number() {
  constexpr size_t most_kept = 32;
  std::string text;
  const auto take = [&](std::string_view choices) {
    const char next = take_any(choices);
    if (next && text.size() < most_kept) text += next;
    return next != '\0';
  };
  const auto take_digits = [&] {
    if (!take(digits)) refuse();
    while (take(digits)) continue;
  };
  peek();
  take("-");
  if (!take("0")) take_digits();
  if (take(".")) take_digits();
  if (take("eE")) {
    take("+-");
    take_digits();
  }
  return text;
}

void JsonReader::skip_value() {
  const auto word = [&](std::string_view letters) {
    for (const char& letter : letters) {
      if (!take_any({&letter, 1})) refuse();
    }
  };
  switch (peek()) {
    case '{':
      return object(0, [&](std::string& /*key*/) { skip_value(); });
    case '[':
      return array([&] { skip_value(); });
    case '"':
      string(0);
      return;
    case 't':
      return word("true");
    case 'f':
      return word("false");
    case 'n':
      return word("null");
    default:
      number();
  }
}

void JsonReader::expect_end() {
  if (peek() != '\0') refuse();  // so a header may be padded with zeros
}

std::string json_quoted(std::string_view text) { return nlohmann::json(text).dump(); }

}  // namespace lx::io
