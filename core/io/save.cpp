#include "io/save.h"

#include <strings.h>

#include <set>

#include "exec/mapping.h"
#include "exec/progress.h"
#include "io/element_stream.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/safetensors.h"

namespace lx::io {
namespace {

bool has_extension(const std::string& path, std::string_view extension) {
  return path.size() >= extension.size() &&
         strcasecmp(&path[path.size() - extension.size()], to_text(extension).c_str()) == 0;
}

bool names_archive(const std::string& path) {
  return has_extension(path, ".npz") || has_extension(path, ".safetensors");
}

void refuse_params(const std::string& path) {
  if (has_extension(path, ".params"))
    fail(Status::unsupported, "'", path,
         "' ends in .params, a format that is read but not written");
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

}  // namespace

void save(const std::string& path, const Array& x, bool compress) {
  refuse_params(path);
  if (names_archive(path)) return save_all(path, {{{unnamed(0), x}}}, compress);
  if (compress) fail(Status::invalid_argument, "compress is true, but .npy has no compression");
  const std::string header = npy_header(x.dtype(), x.shape(), npy_order(x));
  const WorkEstimate estimate(x.size());
  Replacement file(path);
  file.append(header);
  ElementStream(x, npy_order(x)).append_to(file);
  file.commit();
}

void save_all(const std::string& path, std::span<const NamedArray> arrays, bool compress) {
  refuse_params(path);
  const bool safetensors = has_extension(path, ".safetensors");
  if (has_extension(path, ".npy")) {
    fail(Status::invalid_argument, "'", path,
         "' ends in .npy, which holds no names; use .npz or .safetensors");
  }
  if (safetensors && compress)
    fail(Status::invalid_argument, "compress is true, but safetensors has no compression");
  const WorkEstimate estimate(check_members(arrays));
  Replacement file(path);
  if (safetensors) {
    write_safetensors(file, arrays);
  } else {
    write_npz(file, arrays, compress);
  }
  file.commit();
}

Array create_file(const std::string& path, DType dtype, const Dims& shape, Order order) {
  refuse_params(path);
  if (names_archive(path))
    fail(Status::invalid_argument, "'", path, "' names an archive, but a new file is .npy");
  const int64_t bytes = checked_bytes(shape, dtype);
  Replacement replacement(path);
  replacement.append(npy_header(dtype, shape, order));
  const StoredArray stored{
      .dtype = dtype, .shape = shape, .order = order, .offset = replacement.size()};
  replacement.file().reserve(stored.offset, bytes);
  Array x =
      stored.view(std::make_shared<Mapping>(replacement.file(), Mapping::Access::fill), false);
  replacement.commit();
  return x;
}

}  // namespace lx::io
