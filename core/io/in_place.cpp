#include "io/in_place.h"

#include <fcntl.h>

#include <map>
#include <set>

#include "io/load.h"
#include "io/npy.h"
#include "io/safetensors.h"

namespace lx::io {
namespace {

/// Whether any has changed.
bool take_codes(std::span<NamedArray> stored, std::span<const NamedArray> arrays) {
  std::map<std::string_view, std::optional<MissingCode>> codes;
  for (const auto& [name, x] : arrays) codes[name] = x.missing;
  bool changed = false;
  for (auto& [name, x] : stored) changed |= std::exchange(x.missing, codes[name]) != codes[name];
  return changed;
}

void rewrite_header(const File& file, const Format& format, std::span<const NamedArray> stored) {
  const auto refuse = [&](const auto&... cause) {
    fail(Status::unsupported, "cannot change a missing-value code in '", file.path(),
         "' while it is mapped for writing: ", cause..., "; save to another path");
  };
  int64_t room = file.size();  // for the header, which ends where the first array starts
  int64_t data_bytes = 0;
  for (const auto& [name, x] : stored) {
    if (const auto& mapped = x.storage().file) room = std::min(room, x.data() - mapped->start);
    data_bytes += x.bytes();
  }
  // The new header would leave the earlier of the two out, and the format allows no gap.
  if (&format == &safetensors_format && room + data_bytes != file.size())
    refuse("two of its tensors have one name");
  const std::string header = &format == &npy_format
                                 ? npy_header(npy_layout(stored.front().array), room)
                                 : safetensors_header_in_place(stored, room);
  if (std::ssize(header) != room) refuse("its header of ", room, " bytes has no room");
  file.write(0, std::as_bytes(std::span(header)));
  file.sync();
}

void flush_each(std::span<const NamedArray> arrays) {
  std::set<const std::byte*> mappings;
  for (const auto& [name, x] : arrays) {
    const std::optional<MappedFile>& file = x.storage().file;
    if (file && mappings.insert(file->start).second) x.storage().flush();
  }
}

}  // namespace

void save_in_place(const std::string& path, const Format& format,
                   std::span<const NamedArray> arrays) {
  std::vector<NamedArray> stored = load_all(path, {.mode = LoadMode::map});
  if (take_codes(stored, arrays)) rewrite_header(File(path, O_RDWR), format, stored);
  flush_each(arrays);
}

}  // namespace lx::io
