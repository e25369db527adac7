#include "exec/file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <system_error>

#include "array/integers.h"

namespace lx {
namespace {

int open_regular(const std::string& path, int flags) {
  check_not_special(path);  // opening a pipe would wait for its writer
  return checked("open", path, [&] { return open(path.c_str(), flags | O_CLOEXEC); });
}

/// The system's own refusal is a signal that ends the process.
void check_size_limit(const std::string& path, int128 size) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (size > INT64_MAX) fail_to("write", path, EFBIG);
  if (size > limit.rlim_cur) {
    fail(Status::io_error, "cannot write '", path,
         "': it would pass the process's file-size limit of ", limit.rlim_cur, " bytes");
  }
}

/// A reservation that fails would first fill the disk, for everyone.
void check_room(const File& file, int64_t bytes) {
  struct statvfs disk{};
  if (fstatvfs(file.descriptor(), &disk) != 0 || disk.f_blocks == 0) return;
  const uint64_t room = disk.f_bavail * disk.f_frsize;
  if (std::cmp_greater(bytes, room)) {
    fail(Status::io_error, "cannot reserve space for '", file.path(), "': it needs ", bytes,
         " more bytes, and the disk has ", room);
  }
}

}  // namespace

void fail_to(const char* action, const std::string& path, int error) {
  fail(Status::io_error, "cannot ", action, " '", path,
       "': ", std::system_category().message(error));
}

void check_not_special(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode))
    fail(Status::io_error, "'", path, "' is not a regular file");
}

File::File(std::string path, int flags)
    : path_(std::move(path)), descriptor_(open_regular(path_, flags)) {}

File::~File() { close(descriptor_); }

struct stat File::facts() const {
  struct stat facts{};
  checked("measure", path_, [&] { return fstat(descriptor_, &facts); });
  return facts;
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

void File::write(int64_t offset, std::span<const std::byte> bytes) const {
  check_size_limit(path_, int128{offset} + bytes.size());
  while (!bytes.empty()) {
    const int64_t count = checked(
        "write", path_, [&] { return pwrite(descriptor_, bytes.data(), bytes.size(), offset); });
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::reserve(int64_t offset, int64_t bytes) const {
  if (bytes == 0) return;
  const struct stat before = facts();
  const int64_t allocated = before.st_blocks * S_BLKSIZE;
  const bool grows = bytes > before.st_size - offset;
  if (grows) check_size_limit(path_, int128{offset} + bytes);
  check_room(*this, bytes - allocated);
  checked("reserve space for", path_, [&] {
    const int result = fallocate(descriptor_, 0, offset, bytes);
    if (result == 0 || errno != EOPNOTSUPP) return result;
    // The C library then writes to each block, which a file without holes can be spared.
    errno = grows || allocated < before.st_size ? posix_fallocate(descriptor_, offset, bytes) : 0;
    return errno == 0 ? 0 : -1;
  });
}

}  // namespace lx
