#include "files.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

/// The library would wait, after each new file, for the coarse clock to tick.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return static_cast<int>(
      syscall(SYS_clock_gettime, clock == CLOCK_REALTIME_COARSE ? CLOCK_REALTIME : clock, time));
}

namespace {

constexpr lx_dim_t budget = 32 << 20;
constexpr lx_dim_t most_read = 4096;

struct Folder {
  Folder() {
    std::filesystem::create_directories(path);
    require(lx_set_memory_limit(budget) == LX_OK, "a plain call fails");
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("longaxis-fuzz-" + std::to_string(getpid()));
};

/// Its last elements, with a word of room for each.
std::optional<std::vector<uint64_t>> tail_of(const std::string& path, const lx_member_info& info,
                                             lx_load_mode mode) {
  lx_load_options options = lx_load_defaults();
  options.mode = mode;
  options.member = info.name;
  lx_array x = nullptr;
  const bool opens = succeeds(lx_load(path.c_str(), &options, &x));
  require(opens || mode == LX_LOAD_COPY, "an array that is listed does not open");
  if (!opens) return std::nullopt;
  lx_dtype dtype = LX_NO_DTYPE;
  lx_dim_t size = 0;
  std::vector<lx_dim_t> shape(info.shape.count);
  require(lx_array_dtype(x, &dtype) == LX_OK, "a plain call fails");
  require(lx_array_size(x, &size) == LX_OK, "a plain call fails");
  require(lx_array_shape(x, shape.data(), info.shape.count) == LX_OK && dtype == info.dtype &&
              std::ranges::equal(shape, std::span(info.shape.items, info.shape.count)),
          "the listing differs from the array");
  const lx_dim_t count = std::min(size, most_read);
  std::vector<uint64_t> elements(count);
  const bool is_read = succeeds(lx_read(x, LX_ROW_MAJOR, size - count, count, elements.data()));
  lx_release(x);
  return is_read ? std::optional(elements) : std::nullopt;
}

lx_dim_t capped_product(lx_dims extents) {
  lx_dim_t product = 1;
  for (const lx_dim_t extent : std::span(extents.items, std::max<lx_dim_t>(extents.count, 0)))
    product = std::min(product * std::min(extent, budget), budget);
  return product;
}

}  // namespace

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", what, lx_last_error());
  std::abort();
}

bool succeeds(lx_status status) {
  require(status != LX_INTERNAL_ERROR, "an internal error");
  return status == LX_OK;
}

std::string path_of(const std::string& name) {
  static const Folder folder;
  return folder.path / name;
}

std::string written(const std::string& name, std::span<const uint8_t> bytes) {
  const std::string path = path_of(name);
  std::remove(path.c_str());
  if (!bytes.empty())
    std::ofstream(path).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  return path;
}

void write_each(std::initializer_list<const char*> names, std::span<const uint8_t> bytes) {
  for (const char* name : names) {
    const auto found = std::ranges::search(bytes, std::string_view("\n~~~\n"));
    written(name, {bytes.begin(), found.begin()});
    bytes = {found.end(), bytes.end()};
  }
}

void check_members(const std::string& path) {
  lx_member_info* infos = nullptr;
  lx_dim_t count = 0;
  if (!succeeds(lx_members(path.c_str(), nullptr, &infos, &count))) return;
  for (const lx_member_info& info : std::span(infos, count)) {
    // A few bytes can ask for any number of large chunks that hold only the fill value.
    if (info.refusal || capped_product(info.chunks) > most_read) continue;
    const auto mapped = tail_of(path, info, LX_LOAD_MAP);
    if (capped_product(info.shape) > most_read) continue;
    require(tail_of(path, info, LX_LOAD_COPY) == mapped, "the mapping differs from the copy");
  }
  lx_free_member_infos(infos);
}
