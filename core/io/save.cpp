#include "io/save.h"

#include <set>

#include "io/in_place.h"
#include "io/load.h"
#include "io/npy.h"
#include "io/paths.h"
#include "runtime/mapping.h"
#include "runtime/progress.h"
#include "runtime/write_claim.h"
#include "source/storing.h"

namespace lx::io {
namespace {

void check_options(const Format& format, const SaveOptions& options) {
  if (options.compress && !format.has(Format::compresses)) {
    fail(Status::invalid_argument, "compress is true, but ", format.name,
         format.has(Format::is_text) ? " is compressed by a path that ends in .gz"
                                     : " has no compression");
  }
  if (options.metadata && !options.metadata->empty() && !format.has(Format::has_metadata))
    fail(Status::invalid_argument, "metadata is given, but only .safetensors has a place for it");
  if (options.chunks && !format.has(Format::has_chunks))
    fail(Status::invalid_argument, "chunks is given, but only Zarr and HDF5 have chunks");
  if ((options.row_names || options.column_names) && !format.has(Format::is_text))
    fail(Status::invalid_argument, "names are given for rows or columns, but only text has those");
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
bool can_save_in_place(const Format& format, const SaveRequest& request) {
  const auto& [path, arrays, are_named, options] = request;
  return WriteClaim::exists(path) && are_mapped_from(path, format, arrays) &&
         (!options.metadata || options.metadata == load_metadata(path));
}

void save_as(const Format& format, const SaveRequest& request) {
  check_options(format, request.options);
  const int64_t elements = check_members(request.arrays);
  if (can_save_in_place(format, request))
    return save_in_place(request.path, format, request.arrays);
  for (const NamedArray& each : request.arrays) expect_reads(each.array);
  const WorkEstimate estimate(elements);
  format.write(request);
}

}  // namespace

void save(const std::string& path, const Array& x, const SaveOptions& options) {
  const NamedArray only{unnamed(0), x};
  save_as(format_to_write(path, &npy_format), {path, {&only, 1}, false, options});
}

void save_all(const std::string& path, std::span<const NamedArray> arrays,
              const SaveOptions& options) {
  const Format& format = format_to_write(path, &npz_format);
  if (!format.has(Format::holds_names)) {
    fail(Status::invalid_argument, "'", path, "' ends in ", ending_of(path),
         ", which holds no names; use .npz, .safetensors, .zarr or .h5");
  }
  save_as(format, {path, arrays, true, options});
}

Array create_file(const std::string& path, StoredArray stored, bool overwrite) {
  if (const Format& format = format_to_write(path, &npy_format); &format != &npy_format)
    fail(Status::invalid_argument, "'", path, "' names ", format.name, ", but a new file is .npy");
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
