#pragma once

#include <optional>

#include "array/storage.h"
#include "runtime/file_stamp.h"

namespace lx {

/// What a mapped file was like at one time, by which another program's later writes are noticed.
class FileVersion {
 public:
  /// The present one. If the file was written a moment ago, this waits for the clock to move on.
  explicit FileVersion(MappedFile file);

  bool is_current() const;
  /// Fails unless it is current.
  void check() const;

 private:
  /// None once the path names another file or none, which leaves the mapped one as it was.
  std::optional<FileStamp> present_stamp() const;

  MappedFile file_;
  std::optional<FileStamp> stamp_;
};

}  // namespace lx
