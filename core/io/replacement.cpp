#include "io/replacement.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <tuple>

#include "array/error.h"

namespace lx::io {
namespace {

constexpr const char* own_descriptors = "/proc/self/fd/";

/// Through any links, so that they go on pointing at the new file.
std::filesystem::path replaceable(const std::string& path) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::absolute(path, error);
  if (error) fail_to("write", path, ENOENT);
  for (int links = 0; std::filesystem::is_symlink(target, error); ++links) {
    if (links == MAXSYMLINKS) fail_to("write", path, ELOOP);
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  }
  check_not_special(path);
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) fail_to("write", path);
  return target;
}

std::string temporary_name() {
  static std::atomic<int64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
  return ".longaxis-" + to_text(getpid()) + "-" + to_text(serial++);
}

}  // namespace

Replacement::Replacement(const std::string& path)
    : target_(replaceable(path)),
      folder_(target_.parent_path()),
      temporary_(folder_ / temporary_name()),
      file_(open_temporary(path), path) {
  struct stat old{};
  if (stat(target_.c_str(), &old) != 0) return;
  // Anyone may keep a group of theirs, but only root can keep another's ownership.
  std::ignore = fchown(file_.descriptor(), -1, old.st_gid);
  std::ignore = fchown(file_.descriptor(), old.st_uid, -1);
  fchmod(file_.descriptor(), old.st_mode & ACCESSPERMS);
}

Replacement::~Replacement() {
  if (named_) unlink(temporary_.c_str());
}

int Replacement::open_temporary(const std::string& path) {
  constexpr int flags = O_RDWR | O_CLOEXEC;
  if (access(own_descriptors, X_OK) == 0) {
    const int unnamed = open(folder_.c_str(), flags | O_TMPFILE, 0666);
    if (unnamed >= 0) return unnamed;
  }
  named_ = true;
  return checked("write", path,
                 [&] { return open(temporary_.c_str(), flags | O_CREAT | O_EXCL, 0666); });
}

void Replacement::write(int64_t offset, std::span<const std::byte> bytes) {
  constexpr int64_t most_unsent = 32 << 20;
  file_.write(offset, bytes);
  size_ = std::max(size_, offset + std::ssize(bytes));
  unsent_ += std::ssize(bytes);
  if (unsent_ < most_unsent) return;
  // Keeping pace with the disk keeps the final sync, which cannot be cancelled, short.
  unsent_ = 0;
  checked("write", file_.path(), [&] {
    return sync_file_range(file_.descriptor(), 0, 0,
                           SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
  });
}

void Replacement::commit() {
  checked("sync", file_.path(), [&] { return fsync(file_.descriptor()); });
  if (!named_) {
    const std::string unnamed = own_descriptors + to_text(file_.descriptor());
    checked("replace", file_.path(), [&] {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW);
    });
    named_ = true;
  }
  checked("replace", file_.path(), [&] { return rename(temporary_.c_str(), target_.c_str()); });
  named_ = false;
  // The new file is in place, so a folder that cannot be synced is no reason to report failure.
  const int folder = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace lx::io
