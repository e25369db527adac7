#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lx {

/// What the LONGAXIS_* environment variables say. docs/runtime.md describes each.
struct Settings {
  /// What a kernel takes at a time: a power of two that keeps a few tiles in the L1 cache.
  int64_t tile_bytes;
  /// What a thread takes at a time. By default a huge page, so that only one thread faults it in.
  int64_t chunk_bytes;
  /// The bytes of the smallest result that is deferred. With 0, none is.
  int64_t least_deferred_bytes;
  std::optional<int64_t> threads;
  std::optional<int64_t> memory_limit;
  std::optional<int64_t> cache_limit;
  std::string spill_directory;
  std::string simd;
  int64_t grid_blocks;
  std::string cuda_plugin;
  std::string hdf5_plugin;
};

inline constexpr int64_t max_threads = 1024;

/// Kernels count within a tile in 32 bits, which this bound makes safe.
inline constexpr int64_t max_tile_bytes = 65536;

/// Read once. While a variable is malformed, every call fails and names it.
const Settings& settings();

}  // namespace lx
