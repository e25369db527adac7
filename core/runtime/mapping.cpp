#include "runtime/mapping.h"

#include <sys/mman.h>

#include <filesystem>

#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx {

void Unmap::operator()(std::byte* start) const { munmap(start, bytes); }

Pages map_pages(const File& file, int64_t bytes, int protection, int flags) {
  void* start = mmap(nullptr, bytes, protection, flags, file.descriptor(), 0);
  if (start == MAP_FAILED) fail_to("map", file.path());
  return {static_cast<std::byte*>(start), {bytes}};
}

Mapping::Mapping(const File& source, Access access) : Storage(Device{}) {
  const struct stat facts = source.facts();
  const int protection = access == Access::read ? PROT_READ : PROT_READ | PROT_WRITE;
  pages_ = map_pages(source, std::max<int64_t>(facts.st_size, 1), protection, MAP_SHARED);
  const bool has_name = access != Access::scratch;
  std::error_code unresolved;
  file = {facts.st_dev, facts.st_ino, data(),
          has_name ? std::filesystem::absolute(source.path(), unresolved).string() : ""};
  if (has_name) alias_.emplace(*this, *file);
  // Fewer faults, at the price of writing 2 MiB back for a change to one element.
  if (access == Access::fill || access == Access::scratch) madvise(data(), bytes(), MADV_HUGEPAGE);
  if (access == Access::write || access == Access::fill) written_.emplace(source);
}

void Mapping::flush() const {
  constexpr int64_t bytes_between_polls = 64 << 20;
  if (!written_) return;
  const std::string& path = written_->file.path();
  if (written_->file.facts().st_nlink == 0) {
    fail(Status::io_error, "cannot flush '", path,
         "': it has been deleted or replaced since it was mapped; save the array to keep it");
  }
  if (write_error_ != 0) fail_to("flush", path, write_error_);
  expect_work(bytes());
  for (const Span part : Partition(bytes(), bytes_between_polls)) {
    checked("flush", path, [&] {
      if (msync(data() + part.first, part.count, MS_SYNC) == 0) return 0;
      if (errno != EINTR) write_error_ = errno;
      return -1;
    });
    checkpoint(part.count);
  }
}

}  // namespace lx
