#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "exec/function_ref.h"
#include "io/cursor.h"

namespace lx::io {

/// Walks the JSON of a header, holding one block of it and what the caller asks for. nlohmann-json
/// keeps every token and the space before it, several times over when it reports an error.
class JsonReader {
 public:
  /// Reads the next `bytes` of a file.
  JsonReader(Cursor& file, int64_t bytes) : file_(file), bytes_(bytes) {}

  /// The first character of the next token, or 0 at the end.
  char peek();
  /// The bytes that have been passed.
  int64_t position() const { return passed_ + static_cast<int64_t>(at_); }

  /// `visit` must read one value. A key is cut as a string is.
  void object(int64_t most_key_bytes, FunctionRef<void(std::string& key)> visit);
  void array(FunctionRef<void()> visit);
  /// One that is too long is cut once it has passed `most_bytes`.
  std::string string(int64_t most_bytes);
  /// As it is written, cut after 32 characters.
  std::string number();
  void skip_value();
  void expect_end();

 private:
  [[noreturn]] void refuse() const;
  /// The next byte, or 0 at the end.
  char current() { return at_ < block_.size() || refill() ? block_[at_] : '\0'; }
  bool refill();
  /// Passes one byte that is among `choices`, and gives it. 0 if there is none.
  char take_any(std::string_view choices);
  bool take_token(char token);
  void items(char open, char close, FunctionRef<void()> visit);
  uint32_t hex_digits();
  uint32_t escaped_point();
  uint32_t encoded_point();

  Cursor& file_;
  int64_t bytes_;
  int64_t passed_ = 0;
  std::string block_;
  size_t at_ = 0;
  int depth_ = 0;
};

/// UTF-8 text as a JSON string.
std::string json_quoted(std::string_view text);

}  // namespace lx::io
