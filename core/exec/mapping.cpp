#include "exec/mapping.h"

#include <sys/mman.h>

#include "exec/cuts.h"
#include "exec/progress.h"

namespace lx {

Mapping::Mapping(const File& source, Access access) : Storage(Device{}), path_(source.path()) {
  const struct stat facts = source.facts();
  bytes_ = std::max<int64_t>(facts.st_size, 1);
  const int protection = access == Access::read ? PROT_READ : PROT_READ | PROT_WRITE;
  void* mapped = mmap(nullptr, bytes_, protection, MAP_SHARED, source.descriptor(), 0);
  if (mapped == MAP_FAILED) fail_to("map", path_);
  // Fewer faults, at the price of writing 2 MiB back for a change to one element.
  if (access == Access::fill) madvise(mapped, bytes_, MADV_HUGEPAGE);
  data_ = static_cast<std::byte*>(mapped);
  file = {facts.st_dev, facts.st_ino, data_};
}

Mapping::~Mapping() { munmap(data_, bytes_); }

void Mapping::flush() const {
  constexpr int64_t bytes_between_polls = 64 << 20;
  expect_work(bytes_);
  for (const Span part : Cuts(bytes_, bytes_between_polls)) {
    checked("flush", path_, [&] { return msync(data_ + part.first, part.count, MS_SYNC); });
    checkpoint(part.count);
  }
}

}  // namespace lx
