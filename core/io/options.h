// What a caller may ask of a load or a save. Each format refuses what does not apply to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/members.h"
#include "io/metadata.h"

namespace lx::io {

enum class LoadMode : int32_t { copy, map, map_writable };

/// What is not given is detected. capi/files.toml explains each.
struct TextOptions {
  std::optional<DType> dtype;
  std::optional<std::string> separator;
  std::optional<std::string> decimal;
  std::optional<bool> header;
  std::optional<bool> row_names;
  std::optional<int64_t> skip_lines;
  std::optional<std::vector<int64_t>> columns;
  std::optional<Labels> named_columns;
  std::optional<Labels> missing_words;

  /// The name of the first that is given, or null.
  const char* first_given() const;
};

struct LoadOptions {
  LoadMode mode = LoadMode::copy;
  bool follow_external = false;
  TextOptions text = {};
};

struct SaveOptions {
  bool compress = false;
  /// With none, a safetensors file gets what its arrays carry.
  std::optional<Metadata> metadata = std::nullopt;
  std::optional<Dims> chunks = std::nullopt;
  std::optional<Labels> row_names = std::nullopt;
  std::optional<Labels> column_names = std::nullopt;
};

}  // namespace lx::io
