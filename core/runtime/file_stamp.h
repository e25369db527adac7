#pragma once

#include <sys/stat.h>

#include <cstdint>

namespace lx {

int64_t nanoseconds_in(const timespec& time);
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
