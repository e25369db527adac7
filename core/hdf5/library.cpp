#include "hdf5/library.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace lx::io::hdf5 {
namespace {

thread_local int locks_held = 0;

struct Cause {
  std::array<char, 256> text{};
  bool is_absence = false;
};

Cause innermost_cause() {
  Cause cause;
  const auto take = [](unsigned /*depth*/, const H5E_error2_t* error, void* place) -> herr_t {
    auto& [text, is_absence] = *static_cast<Cause*>(place);
    if (error->desc) std::strncpy(text.data(), error->desc, text.size() - 1);
    is_absence = error->min_num == H5E_NOTFOUND_g;
    return 1;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take, &cause);
  return cause;
}

}  // namespace

LibraryLock::LibraryLock() {
  if (locks_held++ > 0) return;
  lock_.emplace();
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

LibraryLock::~LibraryLock() {
  if (--locks_held == 0) H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](char each) { return each < ' ' || each > '~'; }, '?');
  return text;
}

bool is_absence() { return innermost_cause().is_absence; }

void fail_with_cause() {
  const std::string text = innermost_cause().text.data();
  if (text.starts_with("unable to lock"))
    throw Failure(Status::unsupported, "another program has it open for writing");
  throw Failure(Status::format_error, "libhdf5 says: " + printable(text));
}

Handle::~Handle() {
  if (id_ < 0) return;
  const LibraryLock lock;
  H5Idec_ref(id_);
}

Dims dims_of(const Extents& extents) {
  Dims dims;
  for (const hsize_t extent : extents) {
    if (extent > INT64_MAX) fail(Status::overflow, "it has an extent past 2^63 - 1");
    dims.push_back(static_cast<int64_t>(extent));
  }
  return dims;
}

Dims shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  if (H5Sget_simple_extent_type(space) == H5S_NULL)
    fail(Status::unsupported, "it has no shape: its dataspace is null");
  Extents extents(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  return dims_of(extents);
}

Handle space_of(const Dims& shape) {
  return Handle(H5Screate_simple(narrow<int>(shape.size()), extents_of(shape).data(), nullptr));
}

}  // namespace lx::io::hdf5

extern "C" [[gnu::visibility("default")]] const lx::io::hdf5::Plugin* lx_hdf5_plugin(
    const char* version) {
  using namespace lx::io::hdf5;
  static constexpr Plugin own{open_reader, create_writer};
  return std::strcmp(version, LONGAXIS_VERSION) == 0 ? &own : nullptr;
}
