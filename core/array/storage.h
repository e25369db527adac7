#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "array/error.h"

namespace lx {

enum class DeviceKind : int32_t { cpu, cuda };

struct Device {
  DeviceKind kind = DeviceKind::cpu;
  int32_t index = 0;
  friend bool operator==(Device, Device) = default;
};

inline std::string to_text(Device device) {
  return (device.kind == DeviceKind::cpu ? "cpu:" : "cuda:") + to_text(device.index);
}

/// Which file some storage is, and the address of the file's first byte.
struct MappedFile {
  uint64_t disk;
  uint64_t inode;
  const std::byte* start;
  /// Absolute, as it was when the file was mapped. Empty for a file that has no name.
  std::string path;
};

/// What keeps an array's elements in memory, or until it is stored, what computes them. Views share
/// it, and its destructor lets them go.
class Storage {
 public:
  explicit Storage(Device device) : device_(device) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  Device device() const { return device_; }
  /// Waits until the elements are on the disk, if they are meant to last there.
  virtual void flush() const {}
  /// Whether only calls of this process are known to write to the elements.
  virtual bool is_private() const { return false; }
  /// Each call runs these on what it is given, and on what it will write to. They may refuse it.
  virtual void before_use() const {}
  virtual void before_write() const {}
  /// The memory or the spill space that its end would give back.
  virtual int64_t owned_bytes() const { return 0; }

  /// Once false, it stays so.
  bool is_deferred() const { return origin_ == nowhere; }
  /// Puts deferred elements in memory.
  virtual void store() const {}
  /// The address that its arrays count their places from.
  intptr_t origin() const {
    if (is_deferred()) store();
    return origin_;
  }

  /// Not to be read while it is deferred.
  std::optional<MappedFile> file;
  /// Rises with each call that writes to the elements, so that a gradient can tell they changed.
  mutable std::atomic<uint64_t> version = 0;
  /// The version that was last written from tracked values.
  mutable std::atomic<uint64_t> tracked_version = 0;
  /// The deferred results that need the elements, and the calls that are computing such a result.
  mutable std::atomic<int64_t> watchers = 0;
  /// The writable addresses that have been given out, and not given back.
  mutable std::atomic<int64_t> loans = 0;

 protected:
  static constexpr intptr_t nowhere = -1;
  /// 0 unless it was ever deferred, so that places are addresses.
  std::atomic<intptr_t> origin_ = 0;

 private:
  Device device_;
};

/// Storage that is the lifetime of one object.
template <class Owner>
class StorageOf final : public Storage {
 public:
  template <class... Arguments>
  explicit StorageOf(Device device, Arguments&&... arguments)
      : Storage(device), owner(std::forward<Arguments>(arguments)...) {}

  Owner owner;
};

}  // namespace lx
