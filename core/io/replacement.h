#pragma once

#include <filesystem>

#include "exec/file.h"

namespace lx::io {

/// A new file that takes the place of the one at a path only once it is whole and on the disk.
/// Until then it has no name where the file system allows, so that a crash leaves nothing behind.
class Replacement {
 public:
  explicit Replacement(const std::string& path);
  ~Replacement();

  const File& file() const { return file_; }

  void write(int64_t offset, std::span<const std::byte> bytes);
  void append(std::span<const std::byte> bytes) { write(size_, bytes); }
  void append(const std::string& text) { append(std::as_bytes(std::span(text))); }
  int64_t size() const { return size_; }
  void commit();

 private:
  int open_temporary(const std::string& path);

  std::filesystem::path target_;
  /// Kept, since nothing may fail once the new file is in place.
  std::filesystem::path folder_;
  std::filesystem::path temporary_;
  bool named_ = false;
  File file_;
  int64_t size_ = 0;
  int64_t unsent_ = 0;
};

}  // namespace lx::io
