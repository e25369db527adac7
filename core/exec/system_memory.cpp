#include "exec/system_memory.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace lx {
namespace {

using std::filesystem::path;

/// A group is bound by its ancestors too. One with no limit has no file, or "max" in it.
int64_t tightest_limit(const path& root, path group, const char* file) {
  int64_t tightest = INT64_MAX;
  for (;; group = group.parent_path()) {
    int64_t bytes = 0;
    if (std::ifstream(root / group / file) >> bytes) tightest = std::min(tightest, bytes);
    if (group.empty()) return tightest;
  }
}

}  // namespace

int64_t system_memory() {
  int64_t bytes = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  std::string number, controllers, group;
  while (getline(groups, number, ':') && getline(groups, controllers, ':') &&
         getline(groups, group)) {
    const path relative = path(group).relative_path();
    if (controllers.empty()) {
      bytes = std::min(bytes, tightest_limit("/sys/fs/cgroup", relative, "memory.max"));
    } else if (controllers == "memory") {
      bytes = std::min(bytes,
                       tightest_limit("/sys/fs/cgroup/memory", relative, "memory.limit_in_bytes"));
    }
  }
  return bytes;
}

}  // namespace lx
