#include "runtime/file_version.h"

#include <utility>

namespace lx {

FileVersion::FileVersion(MappedFile file) : file_(std::move(file)), stamp_(present_stamp()) {
  if (stamp_) wait_for_later_stamps(stamp_->written);
}

bool FileVersion::is_current() const {
  const std::optional<FileStamp> present = present_stamp();
  return !present || !stamp_ || present == stamp_;
}

void FileVersion::check() const {
  if (is_current()) return;
  fail(Status::io_error, "'", file_.path,
       "' has been changed since a result was deferred from it; compute that result again");
}

std::optional<FileStamp> FileVersion::present_stamp() const {
  struct stat facts{};
  if (stat(file_.path.c_str(), &facts) != 0 || facts.st_dev != file_.disk ||
      facts.st_ino != file_.inode) {
    return std::nullopt;
  }
  return FileStamp(facts);
}

}  // namespace lx
