#include "io/atomic_file.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "array/error.h"
#include "io/permissions.h"
#include "runtime/write_claim.h"

namespace lx::io {

namespace fs = std::filesystem;

namespace {

constexpr mode_t for_owner = 0600;
constexpr mode_t for_all = 0666;

[[noreturn]] void refuse_existing(const std::string& path) {
  fail(Status::io_error, "'", path, "' already exists; pass overwrite to replace it");
}

void check_unclaimed(const std::string& path, const fs::path& target) {
  if (WriteClaim::exists(target)) {
    refuse_replacing(path, "it is mapped for writing, by this or another process, and later ",
                     "writes would be lost; assign to that array, or release it and its views");
  }
}

/// st_dev does not tell a bind mount from its source.
std::optional<int64_t> mount_of(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  const File place(descriptor, {});
  const int facts =
      open(("/proc/self/fdinfo/" + to_text(descriptor)).c_str(), O_RDONLY | O_CLOEXEC);
  if (facts < 0) return std::nullopt;
  std::array<char, 256> text{};
  const bool has_text = read(facts, text.data(), text.size() - 1) > 0;
  close(facts);
  constexpr const char* label = "mnt_id:";
  const char* field = has_text ? std::strstr(text.data(), label) : nullptr;
  if (!field) return std::nullopt;
  return std::strtoll(field + std::strlen(label), nullptr, 10);
}

void check_replaceable(const std::string& path, const fs::path& target, const struct stat& old) {
  if (access(target.c_str(), W_OK) != 0) fail_to("write", path);
  check_unclaimed(path, target);
  check_not_mount_point(path, target);
  const fs::path folder = target.parent_path();
  struct stat around{};
  const uid_t user = geteuid();
  if (stat(folder.c_str(), &around) == 0 && (around.st_mode & S_ISVTX) != 0 && user != 0 &&
      user != old.st_uid && user != around.st_uid)
    refuse_replacing(path, "it is another user's, in a folder with the sticky bit");
}

int open_unnamed(const fs::path& folder, mode_t mode) {
  return open(folder.c_str(), O_RDWR | O_CLOEXEC | O_TMPFILE, mode);
}

int open_new(const fs::path& name, mode_t mode) {
  return open(name.c_str(), O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, mode);
}

int give_name(const File& unnamed, const fs::path& name) {
  const std::string link = "/proc/self/fd/" + to_text(unnamed.descriptor());
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
}

// These two try on empty files what would otherwise fail only after all the data is written.

bool can_name_later(const fs::path& folder) {
  const fs::path name = temporary_in(folder);
  const int descriptor = open_unnamed(folder, for_owner);
  if (descriptor < 0) return false;
  const bool named = give_name(File(descriptor, {}), name) == 0;
  if (named) unlink(name.c_str());
  return named;
}

/// Gives the error, or 0.
int try_renaming(const fs::path& folder) {
  const std::array names{temporary_in(folder), temporary_in(folder)};
  const auto make = [](const fs::path& name) {
    const int descriptor = open_new(name, for_owner);
    return descriptor >= 0 && close(descriptor) == 0;
  };
  const bool renamed =
      make(names[0]) && make(names[1]) && rename(names[0].c_str(), names[1].c_str()) == 0;
  const int error = renamed ? 0 : errno;
  for (const fs::path& name : names) unlink(name.c_str());
  return error;
}

}  // namespace

void WritePace::after_writing(const File& file, int64_t bytes) {
  constexpr int64_t most_unsent = 32 << 20;
  unsent_ += bytes;
  if (unsent_ < most_unsent) return;
  unsent_ = 0;
  checked("write", file.path(), [&] {
    const int result = sync_file_range(file.descriptor(), 0, 0,
                                       SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
    if (result == 0 || !is_unsupported(errno)) return result;
    file.sync();
    return 0;
  });
}

void check_not_mount_point(const std::string& path, const fs::path& target) {
  const std::optional inner = mount_of(target);
  const std::optional outer = mount_of(target.parent_path());
  if (inner && outer && inner != outer)
    refuse_replacing(path, "it is a mount point; mount its folder instead");
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  if (error) fail_to("write", path, ENOENT);
  for (int links = 0; fs::is_symlink(target, error); ++links) {
    if (links == MAXSYMLINKS) fail_to("write", path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

fs::path temporary_in(const fs::path& folder) {
  static std::atomic<int64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
  return folder / (".longaxis-" + to_text(getpid()) + "-" + to_text(serial++));
}

void try_to_sync(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

AtomicFile::AtomicFile(const std::string& path, bool overwrite, bool is_named)
    : target_(resolved(path)),
      folder_(target_.parent_path()),
      renames_(overwrite),
      named_(is_named),
      file_(open_draft(path), path) {}

AtomicFile::~AtomicFile() {
  if (named_) unlink(draft_.c_str());
}

int AtomicFile::open_draft(const std::string& path) {
  check_not_special(path);
  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("write", path);
  if (exists && !renames_) refuse_existing(path);
  if (exists) check_replaceable(path, target_, old);
  if (const int error = renames_ ? try_renaming(folder_) : 0; error != 0) {
    if (exists) {
      refuse_replacing(path, "a new file cannot be made and renamed in its folder: ",
                       std::system_category().message(error));
    }
    renames_ = false;
  }
  draft_ = renames_ ? temporary_in(folder_) : target_;
  // Whoever opened the draft now could read it later, whatever its permissions had become.
  const mode_t mode = exists ? for_owner : for_all;
  named_ = named_ || !can_name_later(folder_);
  return checked("write", path, [&] {
    const int descriptor = named_ ? open_new(draft_, mode) : open_unnamed(folder_, mode);
    if (descriptor < 0 && errno == EEXIST) refuse_existing(path);
    return descriptor;
  });
}

void AtomicFile::write(int64_t offset, std::span<const std::byte> bytes) {
  limit_.check(file_.path(), offset + std::ssize(bytes));
  file_.write(offset, bytes);
  size_ = std::max(size_, offset + std::ssize(bytes));
  pace_.after_writing(file_, std::ssize(bytes));
}

void AtomicFile::expect_append(int64_t bytes) {
  const int64_t before = std::exchange(size_, file_.size());
  pace_.after_writing(file_, size_ - before);
  limit_.check(file_.path(), size_ + bytes);
  file_.check_room(size_ + bytes, bytes);
}

void AtomicFile::clear() {
  checked("write", file_.path(), [&] { return ftruncate(file_.descriptor(), 0); });
  size_ = 0;
}

void AtomicFile::commit() {
  const std::string& path = file_.path();
  if (renames_) copy_permissions(target_.c_str(), file_);
  file_.sync();
  if (renames_) check_unclaimed(path, target_);  // again, since the writing may have taken long
  if (!named_) {
    checked("write", path, [&] {
      const int result = give_name(file_, draft_);
      if (result < 0 && errno == EEXIST) refuse_existing(path);
      return result;
    });
    named_ = true;
  }
  if (renames_) checked("replace", path, [&] { return rename(draft_.c_str(), target_.c_str()); });
  named_ = false;
  try_to_sync(folder_);
}

}  // namespace lx::io
