#include "io/compressed_room.h"

#include <algorithm>
#include <random>
#include <vector>

#include "io/npy.h"
#include "ops/support/elements.h"
#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

constexpr int64_t sample_count = 64;
constexpr int64_t sample_bytes = 64 << 10;

/// One from each of many equal parts of the arrays.
std::vector<std::byte> samples_of(std::span<const NamedArray> arrays, int64_t bytes) {
  std::vector<std::byte> samples;
  const NamedArray* member = arrays.data();
  int64_t member_start = 0;
  // At uneven steps, which a period in the data cannot keep time with.
  std::minstd_rand places;  // NOLINT(bugprone-random-generator-seed): the same verdict on every run
  for (const Span part : Partition::at_most(sample_count, bytes, 1)) {
    const int64_t place = part.first + static_cast<int64_t>(int128{part.count} * places() /
                                                            std::minstd_rand::modulus);
    for (; place >= member_start + member->array.bytes(); ++member)
      member_start += member->array.bytes();
    const Array& x = member->array;
    const int64_t first = (place - member_start) / x.item_bytes();
    const int64_t count = std::min(sample_bytes / x.item_bytes(), x.size() - first);
    const size_t used = samples.size();
    samples.resize(used + count * x.item_bytes());
    ops::read(x, npy_order(x), first, count, &samples[used]);
  }
  return samples;
}

}  // namespace

void check_compressed_room(const std::string& path, std::span<const NamedArray> arrays,
                           int64_t room,
                           FunctionRef<int64_t(std::span<const std::byte>)> compressed_size) {
  constexpr double margin = 1.5;
  int64_t bytes = 0;
  for (const NamedArray& each : arrays) bytes += each.array.bytes();
  if (bytes <= room || bytes < 4 * sample_count * sample_bytes) return;
  const Preparation preparation;
  const std::vector<std::byte> samples = samples_of(arrays, bytes);
  const double estimate = static_cast<double>(bytes) / static_cast<double>(samples.size()) *
                          static_cast<double>(compressed_size(samples));
  if (estimate > margin * static_cast<double>(room)) {
    fail(Status::io_error, "there is no space for '", path, "': it needs about ",
         static_cast<int64_t>(estimate), " bytes when compressed, and the disk has ", room);
  }
}

void SpaceLimit::check(const std::string& path, int64_t bytes) const {
  if (bytes <= most_bytes_) return;
  fail(Status::io_error, "there is no space for '", path, "': it needs over ", most_bytes_,
       " bytes, which would nearly fill the disk");
}

}  // namespace lx::io
