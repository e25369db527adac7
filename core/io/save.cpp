#include "io/save.h"

#include <set>

#include "io/element_stream.h"
#include "io/in_place.h"
#include "io/load.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/paths.h"
#include "io/safetensors.h"
#include "runtime/mapping.h"
#include "runtime/progress.h"
#include "runtime/write_claim.h"
#include "source/storing.h"

namespace lx::io {
namespace {

void check_options(Format format, const SaveOptions& options) {
  if (options.compress && format != Format::npz) {
    fail(Status::invalid_argument, "compress is true, but ",
         format == Format::npy ? ".npy" : "safetensors", " has no compression");
  }
  if (options.metadata && !options.metadata->empty() && format != Format::safetensors)
    fail(Status::invalid_argument, "metadata is given, but only .safetensors has a place for it");
}

/// Gives the number of elements in all.
int64_t check_members(std::span<const NamedArray> arrays) {
  if (std::ssize(arrays) > max_members) {
    fail(Status::invalid_argument, "there are ", arrays.size(), " arrays, and the limit is ",
         max_members);
  }
  std::set<std::string_view> names;
  int128 bytes = 0;
  int64_t elements = 0;
  for (const auto& [name, x] : arrays) {
    check_name(name, Status::invalid_argument);
    if (!names.insert(name).second)
      fail(Status::invalid_argument, "two arrays have the name ", excerpt(name));
    bytes += x.bytes();
    if (bytes > INT64_MAX / 2) fail(Status::overflow, "the file would have over 2^62 bytes");
    elements += x.size();
  }
  return elements;
}

/// Whether the file is mapped for writing, by these very arrays, and has the metadata that is
/// wanted.
bool can_save_in_place(const std::string& path, Format format, std::span<const NamedArray> arrays,
                       const SaveOptions& options) {
  return WriteClaim::exists(path) && are_mapped_from(path, format, arrays) &&
         (!options.metadata || options.metadata == load_metadata(path));
}

void write_npy(AtomicFile& file, const Array& x) {
  const std::string header = npy_header(npy_layout(x));
  file.expect_size(std::ssize(header) + x.bytes());
  file.append(header);
  ElementStream(x, npy_order(x)).append_to(file);
}

void write(const std::string& path, Format format, std::span<const NamedArray> arrays,
           const SaveOptions& options) {
  check_options(format, options);
  const int64_t elements = check_members(arrays);
  if (can_save_in_place(path, format, arrays, options)) return save_in_place(path, format, arrays);
  for (const NamedArray& each : arrays) expect_reads(each.array);
  const WorkEstimate estimate(elements);
  AtomicFile file(path, /*overwrite=*/true);
  if (format == Format::npy) {
    write_npy(file, arrays.front().array);
  } else if (format == Format::npz) {
    write_npz(file, arrays, options.compress);
  } else {
    write_safetensors(
        file, arrays,
        options.metadata ? metadata_json(*options.metadata) : carried_metadata(arrays));
  }
  Call::current().confirm_inputs();
  file.commit();
}

}  // namespace

void save(const std::string& path, const Array& x, const SaveOptions& options) {
  write(path, format_to_write(path).value_or(Format::npy), {{{unnamed(0), x}}}, options);
}

void save_all(const std::string& path, std::span<const NamedArray> arrays,
              const SaveOptions& options) {
  const Format format = format_to_write(path).value_or(Format::npz);
  if (format == Format::npy) {
    fail(Status::invalid_argument, "'", path,
         "' ends in .npy, which holds no names; use .npz or .safetensors");
  }
  write(path, format, arrays, options);
}

Array create_file(const std::string& path, StoredArray stored, bool overwrite) {
  if (format_to_write(path).value_or(Format::npy) != Format::npy)
    fail(Status::invalid_argument, "'", path, "' names an archive, but a new file is .npy");
  const int64_t bytes = stored.bytes();
  AtomicFile draft(path, overwrite);
  draft.append(npy_header(stored));
  stored.offset = draft.size();
  draft.file().reserve(stored.offset, bytes);
  Array x = stored.view(std::make_shared<Mapping>(draft.file(), Mapping::Access::fill), false);
  x.missing = stored.missing;
  draft.commit();
  return x;
}

}  // namespace lx::io
