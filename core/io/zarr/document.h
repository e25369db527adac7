// A file of JSON metadata, as a tree of only the parts that we read. It is not the parser's own
// tree, which ends the process if memory runs out while it is compared or destroyed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/scalar.h"
#include "runtime/file.h"

namespace lx::io::zarr {

inline constexpr int64_t max_metadata_bytes = 16 << 20;

struct Json {
  enum class Kind : uint8_t { null, number, string, list, object };

  /// Null if this is no object with that key.
  const Json& operator[](std::string_view name) const;
  bool is_null() const { return kind == Kind::null; }
  bool is(std::string_view string) const { return kind == Kind::string && text == string; }
  /// If it is a whole number from 0 to 2^63 - 1.
  std::optional<int64_t> count() const;

  Kind kind = Kind::null;
  /// A truth value is one too.
  std::optional<Scalar> number = std::nullopt;
  std::string text = {};
  /// Of a list or an object.
  std::vector<Json> items = {};
  /// Its own, in an object.
  std::string key = {};
};

using lx::to_text;
/// For messages.
std::string to_text(const Json& value);

/// An object. With `are_attributes`, it is all attributes, as a .zattrs is.
Json read_document(const File& file, bool are_attributes);

}  // namespace lx::io::zarr
