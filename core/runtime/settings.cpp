#include "runtime/settings.h"

#include <bit>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "array/integers.h"
#include "runtime/once.h"

namespace lx {
namespace {

std::string_view variable(const char* name) {
  const char* text = std::getenv(name);
  return text ? text : "";
}

std::optional<int64_t> number(const char* name, int64_t lowest, int64_t highest) {
  const std::string_view text = variable(name);
  if (text.empty()) return std::nullopt;
  int64_t value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value);
  const std::string_view suffix(rest, text.end());
  const size_t power = suffix.size() == 1 ? std::string_view("KMGT").find(suffix) + 1 : 0;
  const int128 scaled = int128{value} << (10 * power);
  if (error != std::errc() || (!suffix.empty() && power == 0) || scaled < lowest ||
      scaled > highest) {
    fail(Status::invalid_argument, name, " is '", text, "', but must be a whole number from ",
         lowest, " to ", highest, ", which may end in K, M, G or T");
  }
  return static_cast<int64_t>(scaled);
}

/// Job schedulers set OpenMP's variable for all of a program's libraries. It may list a count for
/// each level of nesting, and a bad one is not ours to refuse.
std::optional<int64_t> threads_for_openmp() {
  const std::string_view text = variable("OMP_NUM_THREADS");
  int64_t count = 0;
  std::from_chars(text.begin(), text.end(), count);
  return count > 0 ? std::optional(std::min(count, max_threads)) : std::nullopt;
}

int64_t floor_to_power_of_two(int64_t value) {
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value)));
}

Settings read_environment() {
  const int64_t tile =
      floor_to_power_of_two(number("LONGAXIS_TILE_BYTES", 8, max_tile_bytes).value_or(16384));
  const int64_t chunk =
      floor_to_power_of_two(number("LONGAXIS_CHUNK_BYTES", 8, 1 << 30).value_or(2 << 20));
  const auto threads = number("LONGAXIS_NUM_THREADS", 1, max_threads);
  return {
      .tile_bytes = tile,
      .chunk_bytes = std::max(tile, chunk),
      .least_deferred_bytes =
          number("LONGAXIS_DEFER", 0, INT64_MAX).value_or(std::max(tile, chunk) / 2),
      .threads = threads ? threads : threads_for_openmp(),
      .memory_limit = number("LONGAXIS_MEMORY_LIMIT", 0, INT64_MAX),
      .cache_limit = number("LONGAXIS_CACHE_LIMIT", 0, INT64_MAX),
      .spill_directory = std::string(variable("LONGAXIS_SPILL_DIR")),
      .simd = std::string(variable("LONGAXIS_SIMD")),
      .grid_blocks = number("LONGAXIS_GRID_BLOCKS", 1, INT32_MAX).value_or(1 << 20),
      .cuda_plugin = std::string(variable("LONGAXIS_CUDA_PLUGIN")),
      .hdf5_plugin = std::string(variable("LONGAXIS_HDF5_PLUGIN")),
  };
}

}  // namespace

const Settings& settings() { return once<read_environment>(); }

}  // namespace lx
