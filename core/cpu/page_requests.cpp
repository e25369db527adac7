#include "cpu/page_requests.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/progress.h"

namespace lx::cpu {
namespace {

int64_t page_bytes() { return sysconf(_SC_PAGESIZE); }

/// Minor ones too: a page that was asked for in time causes no other.
int64_t faults_so_far() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

/// Where rows are closer together, the kernel's long reads are faster than a request for each.
bool are_sparse(const Array& x, int64_t rows, int64_t elements) {
  return int128{rows} * page_bytes() + int128{elements} * x.item_bytes() < x.reach() / 4;
}

void request(std::byte* start, int64_t bytes) {
  const int64_t lead = reinterpret_cast<intptr_t>(start) & (page_bytes() - 1);
  madvise(start - lead, lead + bytes, MADV_WILLNEED);
}

}  // namespace

PageRequests::PageRequests(const Array& x, int64_t rows, int64_t elements)
    : are_worthwhile_(x.storage().file && are_sparse(x, rows, elements)) {}

void PageRequests::for_each_batch(std::byte* base, std::span<const int64_t> offsets, Span extent,
                                  FunctionRef<void(Span)> visit) const {
  constexpr int64_t most_rows = 256;
  int64_t faults = faults_so_far();
  for (int64_t first = 0; first < std::ssize(offsets);) {
    const Span batch{first, std::min(batch_size_.load(), std::ssize(offsets) - first)};
    if (are_faulting_) {
      for (const int64_t offset : offsets.subspan(batch.first, batch.count))
        request(base + offset + extent.first, extent.count);
    }
    visit(batch);
    const int64_t before = std::exchange(faults, faults_so_far());
    are_faulting_ = faults > before;
    batch_size_ = std::min(4 * batch_size_, most_rows);
    if (faults > before) poll();
    first = batch.end();
  }
}

}  // namespace lx::cpu
