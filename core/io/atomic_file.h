#pragma once

#include <filesystem>

#include "runtime/file.h"

namespace lx::io {

/// A new file that takes the place of the one at a path only once it is whole and on the disk.
/// Until then it has no name where the file system allows, so that a crash leaves nothing behind.
/// Whatever is known to stand in the way is refused before the first write.
class AtomicFile {
 public:
  /// Without `overwrite` the path must be free, and of several who race for it one gets it.
  AtomicFile(const std::string& path, bool overwrite);
  ~AtomicFile();

  const File& file() const { return file_; }

  /// Refuses a size that the disk has no room for.
  void expect_size(int64_t bytes) const { file_.check_room(bytes, bytes); }
  /// For a file whose size is not known yet: a write fails before it would fill the disk.
  void leave_room();

  void write(int64_t offset, std::span<const std::byte> bytes);
  void append(std::span<const std::byte> bytes) { write(size_, bytes); }
  void append(const std::string& text) { append(std::as_bytes(std::span(text))); }
  int64_t size() const { return size_; }
  void clear();
  void commit();

 private:
  int open_draft(const std::string& path);
  void keep_pace();

  std::filesystem::path target_;
  /// Kept, since nothing may fail once the new file is in place.
  std::filesystem::path folder_;
  /// Whether the draft is renamed to the target. Otherwise it takes that name, which must be free.
  bool renames_;
  std::filesystem::path draft_;
  bool named_ = false;
  File file_;
  int64_t size_ = 0;
  int64_t unsent_ = 0;
  int64_t most_bytes_ = INT64_MAX;
};

}  // namespace lx::io
