// JSON in a file that may be hostile. It is walked, since a tree could be 50 times its size.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/cursor.h"
#include "runtime/function_ref.h"

namespace lx::io {

struct JsonToken {
  /// A count is a whole number from 0 to 2^63 - 1, and `end` closes an object or a list.
  enum class Kind : uint8_t { object, list, end, key, string, count, other };

  Kind kind;
  /// How many objects and lists are around it.
  int depth;
  /// The offsets of the latest string's first quote, and of the byte after this token.
  int64_t string_start;
  int64_t end;
  std::string_view text;
  int64_t count;
};

/// Walks the next `bytes` of a file. A token that would need more than `spare_bytes` is refused.
void walk_json(Cursor file, int64_t bytes, int64_t spare_bytes,
               FunctionRef<void(const JsonToken&)> visit);

/// UTF-8 text as a JSON string.
std::string json_quoted(std::string_view text);

}  // namespace lx::io
