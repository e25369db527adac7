#pragma once

#include <sys/types.h>

#include <string>
#include <utility>

#include "exec/file.h"

namespace lx {

/// Makes known, while it lives, that a file is mapped for writing. Replacing such a file would lose
/// every later write. Other processes see the claim where the file system has locks.
class WriteClaim {
 public:
  explicit WriteClaim(const File& source);
  ~WriteClaim();

  /// Whether the file at a path, under any of its names, has a claim.
  static bool exists(const std::string& path);

  /// Stays open, and holds the lock.
  const File file;

 private:
  std::pair<dev_t, ino_t> identity_;
};

}  // namespace lx
