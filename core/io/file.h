#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace lx::io {

/// An open file. Every error names its path.
class File {
 public:
  /// Refuses anything but a regular file.
  File(std::string path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  int64_t size() const;

  /// Fills all of `to`.
  void read(int64_t offset, std::span<std::byte> to) const;

 private:
  friend class Mapping;
  friend class Replacement;

  File(int descriptor, std::string path) : path_(std::move(path)), descriptor_(descriptor) {}

  std::string path_;
  int descriptor_;
};

/// The first `bytes` of a file, in memory. It outlives the File.
class Mapping {
 public:
  Mapping(const File& file, int64_t bytes, bool writable);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::byte* data() const { return data_; }

 private:
  std::byte* data_;
  int64_t bytes_;
};

/// A new file that takes the place of the one at a path only once it is whole and on the disk.
class Replacement {
 public:
  explicit Replacement(const std::string& path);
  ~Replacement();

  void append(std::span<const std::byte> bytes) const;
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  File file_;
};

}  // namespace lx::io
