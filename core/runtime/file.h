#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace lx {

/// `action` completes "cannot ... 'path'".
[[noreturn]] void fail_to(const char* action, const std::string& path, int error = errno);

/// Repeats a system call that a signal has interrupted.
template <class SystemCall>
auto checked(const char* action, const std::string& path, const SystemCall& call) {
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail_to(action, path);
  }
}

/// Whether a call failed because the kernel, the file system or a sandbox does not offer it.
bool is_unsupported(int error);

/// Refuses a path at which there is anything but a regular file.
void check_not_special(const std::string& path);

/// An open file. Every error names its path.
class File {
 public:
  File(std::string path, int flags);
  /// Adopts a descriptor.
  File(int descriptor, std::string path) : path_(std::move(path)), descriptor_(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  struct stat facts() const;
  int64_t size() const { return facts().st_size; }

  /// Fills all of `to`.
  void read(int64_t offset, std::span<std::byte> to) const;
  void write(int64_t offset, std::span<const std::byte> bytes) const;

  /// Waits until what was written is on the disk, where the file system can tell.
  void sync() const;

  /// The bytes that its disk has free, or INT64_MAX if that does not say.
  int64_t room() const;
  /// Refuses a size that the process may not write, or more new bytes than there is room for.
  void check_room(int64_t size, int64_t new_bytes) const;
  /// Gives a range its space on the disk, and grows the file to hold it. Without that, a full disk
  /// would turn a write to a mapping into a signal. Only a file's sole writer may grow it.
  void reserve(int64_t offset, int64_t bytes) const;

 private:
  std::string path_;
  int descriptor_;
};

}  // namespace lx
