#pragma once

#include <fcntl.h>

#include <string>
#include <utility>

#include "array/error.h"
#include "runtime/file.h"
#include "runtime/file_stamp.h"

namespace lx {

/// A file that is read long after it was opened. If it is replaced, this goes on seeing the old
/// one.
class WatchedFile : public File {
 public:
  explicit WatchedFile(std::string path) : File(std::move(path), O_RDONLY), stamp_(facts()) {
    wait_for_later_stamps(stamp_.written);
  }

  void check_unchanged() const {
    if (FileStamp(facts()) != stamp_) refuse_changed(path());
  }

  [[noreturn]] static void refuse_changed(const std::string& path) {
    fail(Status::io_error, "'", path, "' has been changed since it was opened; load it again");
  }

 private:
  FileStamp stamp_;
};

}  // namespace lx
