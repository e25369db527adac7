#include "io/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <system_error>

#include "array/error.h"

namespace lx::io {
namespace {

[[noreturn]] void fail_to(const char* action, const std::string& path, int error = errno) {
  fail(Status::io_error, "cannot ", action, " '", path,
       "': ", std::system_category().message(error));
}

/// Repeats a system call that a signal has interrupted.
template <class Call>
auto checked(const char* action, const std::string& path, const Call& call) {
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail_to(action, path);
  }
}

[[noreturn]] void refuse_special(const std::string& path) {
  fail(Status::io_error, "'", path, "' is not a regular file");
}

int open_regular(const std::string& path, int flags) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode)) refuse_special(path);
  return checked("open", path, [&] { return open(path.c_str(), flags | O_CLOEXEC); });
}

/// Through any links, so that they go on pointing at the new file.
std::filesystem::path replaceable(const std::string& path) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::absolute(path, error);
  if (error) fail_to("write", path, ENOENT);
  for (int links = 0; std::filesystem::is_symlink(target, error); ++links) {
    if (links == MAXSYMLINKS) fail_to("write", path, ELOOP);
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  }
  if (std::filesystem::exists(target, error)) {
    if (!std::filesystem::is_regular_file(target, error)) refuse_special(path);
    if (access(target.c_str(), W_OK) != 0) fail_to("write", path);
  }
  return target;
}

std::string temporary_name() {
  static std::atomic<int64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
  return ".longaxis-" + to_text(getpid()) + "-" + to_text(serial++);
}

}  // namespace

File::File(std::string path, int flags)
    : path_(std::move(path)), descriptor_(open_regular(path_, flags)) {}

File::~File() { close(descriptor_); }

int64_t File::size() const {
  return checked("measure", path_, [&] { return lseek(descriptor_, 0, SEEK_END); });
}

void File::read(int64_t offset, std::span<std::byte> to) const {
  while (!to.empty()) {
    const int64_t count =
        checked("read", path_, [&] { return pread(descriptor_, to.data(), to.size(), offset); });
    if (count == 0)
      fail(Status::format_error, "'", path_, "' is truncated: it ends at byte ", offset);
    offset += count;
    to = to.subspan(count);
  }
}

Mapping::Mapping(const File& file, int64_t bytes, bool writable) : bytes_(bytes) {
  // Without its space, a write to a hole in the file would be a signal when the disk is full.
  checked("reserve space for", file.path(), [&] {
    return !writable || fallocate(file.descriptor_, 0, 0, bytes) == 0 || errno == EOPNOTSUPP ? 0
                                                                                             : -1;
  });
  void* mapped = mmap(nullptr, bytes, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED,
                      file.descriptor_, 0);
  if (mapped == MAP_FAILED) fail_to("map", file.path());
  data_ = static_cast<std::byte*>(mapped);
}

Mapping::~Mapping() { munmap(data_, bytes_); }

Replacement::Replacement(const std::string& path)
    : target_(replaceable(path)),
      temporary_(target_.parent_path() / temporary_name()),
      file_(checked("write", path,
                    [&] {
                      return open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  0666);
                    }),
            path) {
  struct stat old{};
  if (stat(target_.c_str(), &old) == 0) fchmod(file_.descriptor_, old.st_mode & ACCESSPERMS);
}

Replacement::~Replacement() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::append(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    bytes = bytes.subspan(checked("write", file_.path(), [&] {
      return write(file_.descriptor_, bytes.data(), bytes.size());
    }));
  }
  // Keeping pace with the disk keeps the final sync, which cannot be cancelled, short.
  checked("write", file_.path(), [&] {
    return sync_file_range(file_.descriptor_, 0, 0,
                           SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
  });
}

void Replacement::commit() {
  checked("sync", file_.path(), [&] { return fsync(file_.descriptor_); });
  checked("replace", file_.path(), [&] { return rename(temporary_.c_str(), target_.c_str()); });
  temporary_.clear();
  // The new file is in place, so a folder that cannot be synced is no reason to report failure.
  const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace lx::io
