// Which format a file is in, or a path asks for.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/container.h"

namespace lx::io {

struct Format {
  enum Trait : uint8_t {
    holds_names = 1,
    maps_for_writing = 2,
    // These say which options of a save it takes.
    compresses = 4,
    has_metadata = 8,
    has_chunks = 16,
    is_text = 32,
  };

  bool has(Trait trait) const { return (traits & trait) != 0; }

  /// As messages call it.
  std::string_view name;
  /// Those that a save goes by, each followed by a space.
  std::string_view endings;
  int traits;
  std::unique_ptr<Container> (*open)(const std::string& path, const LoadOptions& options);
  /// Null if it is only read.
  void (*write)(const SaveRequest& request);
};

extern const Format npy_format;
extern const Format npz_format;
extern const Format safetensors_format;

/// By its first bytes. An error completes "cannot use 'path': ".
const Format& format_of_file(const std::string& path, const LoadOptions& options);

/// The one that a path's ending names, or else `otherwise`. Refuses a URL, and a format that is not
/// written.
const Format& format_to_write(const std::string& path, const Format* otherwise);

}  // namespace lx::io
