// libhdf5's C interface with our errors, and with handles that close themselves.
#pragma once

#include <hdf5.h>

#include <utility>
#include <vector>

#include "io/hdf5/plugin.h"
#include "runtime/shared.h"

namespace lx::io::hdf5 {

/// Every call of libhdf5 is made under one of these, since it may be built without a lock of its
/// own. It also keeps libhdf5 from printing errors, without changing that for a host that uses it.
/// A thread may have several.
class LibraryLock {
 public:
  LibraryLock();
  LibraryLock(const LibraryLock&) = delete;
  LibraryLock& operator=(const LibraryLock&) = delete;
  ~LibraryLock();

 private:
  struct Turn {};

  std::optional<Shared<Turn>> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

/// With what a terminal might act on replaced, for text that libhdf5 may have taken from a file.
std::string printable(std::string text);

/// Whether this thread's latest error is only that a name was not found.
bool is_absence();
/// Fails with the innermost cause of this thread's latest error.
[[noreturn]] void fail_with_cause();

template <class Result>
Result checked(Result result) {
  if (result < 0) fail_with_cause();
  return result;
}

class Handle {
 public:
  Handle() = default;
  /// Fails if it is the result of a failed call.
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

using Extents = std::vector<hsize_t>;
inline Extents extents_of(const Dims& dims) { return {dims.begin(), dims.end()}; }
Dims dims_of(const Extents& extents);
Dims shape_of(hid_t dataset);
Handle space_of(const Dims& shape);

/// Little-endian. A bool is an enum, as h5py has it.
Handle type_of(DType dtype);

struct ElementType {
  DType dtype;
  bool big_endian;
  /// Whether the file's bits are those of the dtype. Otherwise libhdf5 must convert them.
  bool is_plain;
};

/// Refuses one that is no number.
ElementType element_type(hid_t type);

std::unique_ptr<Reader> open_reader(const std::string& path, const struct stat& facts,
                                    bool follows_external);
std::unique_ptr<Writer> create_writer(const std::string& path);

}  // namespace lx::io::hdf5
