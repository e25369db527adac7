#pragma once

#include <filesystem>

#include "io/compressed_room.h"
#include "runtime/file.h"

namespace lx::io {

/// Keeping pace with the disk keeps the final sync, which cannot be cancelled, short.
class WritePace {
 public:
  void after_writing(const File& file, int64_t bytes);

 private:
  int64_t unsent_ = 0;
};

template <class... Parts>
[[noreturn]] void refuse_replacing(const std::string& path, const Parts&... reason) {
  fail(Status::io_error, "cannot replace '", path, "': ", reason...);
}

/// `target` is where the path leads.
void check_not_mount_point(const std::string& path, const std::filesystem::path& target);

/// Through any links, so that they go on pointing at what replaces it.
std::filesystem::path resolved(const std::string& path);
/// A new, hidden name.
std::filesystem::path temporary_in(const std::filesystem::path& folder);
/// For after a rename, when a failure would be no reason to report one.
void try_to_sync(const std::filesystem::path& folder);

/// A new file that takes the place of the one at a path only once it is whole and on the disk.
/// Until then it has no name where the file system allows, so that a crash leaves nothing behind.
/// Whatever is known to stand in the way is refused before the first write.
class AtomicFile {
 public:
  /// Without `overwrite` the path must be free, and of several who race for it one gets it.
  /// `is_named` is for a library that opens the draft itself.
  AtomicFile(const std::string& path, bool overwrite, bool is_named = false);
  ~AtomicFile();

  const File& file() const { return file_; }
  const std::filesystem::path& draft_name() const { return draft_; }

  /// Refuses a size that the disk has no room for.
  void expect_size(int64_t bytes) const { file_.check_room(bytes, bytes); }
  /// For a file whose size is not known yet: a write fails before it would fill the disk.
  void leave_room() { limit_ = SpaceLimit(file_.room()); }

  void write(int64_t offset, std::span<const std::byte> bytes);
  void append(std::span<const std::byte> bytes) { write(size_, bytes); }
  void append(const std::string& text) { append(std::as_bytes(std::span(text))); }
  /// For such a library, which is about to append so many bytes.
  void expect_append(int64_t bytes);
  int64_t size() const { return size_; }
  void clear();
  void commit();

 private:
  int open_draft(const std::string& path);

  std::filesystem::path target_;
  /// Kept, since nothing may fail once the new file is in place.
  std::filesystem::path folder_;
  /// Whether the draft is renamed to the target. Otherwise it takes that name, which must be free.
  bool renames_;
  std::filesystem::path draft_;
  bool named_;
  File file_;
  int64_t size_ = 0;
  WritePace pace_;
  SpaceLimit limit_;
};

}  // namespace lx::io
