#pragma once

#include <sys/stat.h>

#include <cstdint>

namespace lx {

inline int64_t nanoseconds_in(const timespec& time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}
int64_t nanoseconds_now();

/// The kernel stamps files by a clock that ticks every few milliseconds. This waits until any later
/// write must get a later stamp than this time.
void wait_for_later_stamps(int64_t nanoseconds);

/// What a write to a file changes.
struct FileStamp {
  explicit FileStamp(const struct stat& facts)
      : written(nanoseconds_in(facts.st_mtim)), size(facts.st_size) {}
  friend bool operator==(const FileStamp&, const FileStamp&) = default;

  int64_t written;
  int64_t size;
};

}  // namespace lx
