#include "runtime/file_version.h"

#include <sys/stat.h>

#include <chrono>
#include <ctime>
#include <thread>

namespace lx {
namespace {

int64_t nanoseconds_in(const timespec& time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

/// The kernel stamps files by a clock that ticks every few milliseconds, so a second write within
/// one tick could leave the same stamp.
bool is_within_this_tick(int64_t written) {
  timespec now{};
  timespec tick{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  clock_getres(CLOCK_REALTIME_COARSE, &tick);
  return written >= nanoseconds_in(now) && written <= nanoseconds_in(now) + nanoseconds_in(tick);
}

}  // namespace

FileVersion::FileVersion(MappedFile file) : file_(std::move(file)), stamp_(present_stamp()) {
  while (stamp_ && is_within_this_tick(stamp_->first))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

bool FileVersion::is_current() const {
  const std::optional<Stamp> present = present_stamp();
  return !present || !stamp_ || present == stamp_;
}

void FileVersion::check() const {
  if (is_current()) return;
  fail(Status::io_error, "'", file_.path,
       "' has been changed since a result was deferred from it; compute that result again");
}

std::optional<FileVersion::Stamp> FileVersion::present_stamp() const {
  struct stat facts{};
  if (stat(file_.path.c_str(), &facts) != 0 || facts.st_dev != file_.disk ||
      facts.st_ino != file_.inode) {
    return std::nullopt;
  }
  return Stamp(nanoseconds_in(facts.st_mtim), facts.st_size);
}

}  // namespace lx
