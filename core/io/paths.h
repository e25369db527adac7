// What the text of a path says.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lx::io {

enum class Format : uint8_t { npy, npz, safetensors, params };

/// Refuses "scheme://" at the start, and "scheme:/", which the path types of hosts make of it.
void check_not_url(const std::string& path);

/// The format that a path's ending names, if any. Refuses a URL, and a format that is not written.
std::optional<Format> format_to_write(const std::string& path);

}  // namespace lx::io
