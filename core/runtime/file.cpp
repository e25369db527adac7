#include "runtime/file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <system_error>
#include <vector>

#include "array/integers.h"
#include "runtime/partition.h"
#include "runtime/progress.h"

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

void write_zeros(const File& file, Span range) {
  const std::vector<std::byte> zeros(std::min<int64_t>(range.count, 1 << 20));
  for (const Span part : Partition(range, std::ssize(zeros))) {
    file.write(part.first, std::span(zeros).first(part.count));
    poll();
  }
}

}  // namespace

void fail_to(const char* action, const std::string& path, int error) {
  fail(Status::io_error, "cannot ", action, " '", path,
       "': ", std::system_category().message(error));
}

bool is_unsupported(int error) {
  return error == ENOSYS || error == EOPNOTSUPP || error == EINVAL || error == EPERM;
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

void File::sync() const {
  checked("sync", path_, [&] { return fsync(descriptor_) == 0 || is_unsupported(errno) ? 0 : -1; });
}

int64_t File::room() const {
  struct statvfs disk{};
  if (fstatvfs(descriptor_, &disk) != 0 || disk.f_blocks == 0) return INT64_MAX;
  return static_cast<int64_t>(std::min<uint128>(uint128{disk.f_bavail} * disk.f_frsize, INT64_MAX));
}

void File::check_room(int64_t size, int64_t new_bytes) const {
  check_size_limit(path_, size);
  if (const int64_t free = room(); new_bytes > free) {
    fail(Status::io_error, "there is no space for '", path_, "': it needs ", new_bytes,
         " more bytes, and the disk has ", free);
  }
}

void File::reserve(int64_t offset, int64_t bytes) const {
  if (bytes == 0) return;
  if (bytes > INT64_MAX - offset) fail_to("write", path_, EFBIG);
  const struct stat before = facts();
  const Span growth{before.st_size, offset + bytes - before.st_size};
  // A reservation that fails would first fill the disk, for everyone.
  check_room(growth.count > 0 ? growth.end() : 0, bytes - before.st_blocks * S_BLKSIZE);
  bool reserved = false;
  checked("reserve space for", path_, [&] {
    reserved = fallocate(descriptor_, 0, offset, bytes) == 0;
    return reserved || is_unsupported(errno) ? 0 : -1;
  });
  // Holes stay: zeros in them, as posix_fallocate writes, could land on another process's data.
  if (!reserved && growth.count > 0) write_zeros(*this, growth);
}

}  // namespace lx
