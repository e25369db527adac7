#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>

#include "array/storage.h"
#include "runtime/file.h"

namespace lx {

/// Makes known, while it lives, that a file is mapped for writing. Replacing such a file would lose
/// every later write. The machine's other processes see the claim too.
class WriteClaim {
 public:
  explicit WriteClaim(const File& source);
  ~WriteClaim();

  /// Whether the file at a path, under any of its names, has a claim.
  static bool exists(const std::string& path);
  static bool exists(const MappedFile& mapped);

  const File file;

 private:
  std::optional<File> folder_;
  std::pair<dev_t, ino_t> identity_;
};

}  // namespace lx
