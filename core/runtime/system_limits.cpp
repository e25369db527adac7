#include "runtime/system_limits.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "array/integers.h"

namespace lx {
namespace {

using std::filesystem::path;

/// The folders of the groups that bind the process: its own and their ancestors, in version 2's
/// hierarchy and in version 1's for that controller.
std::vector<path> control_groups(const std::string& controller) {
  std::vector<path> folders;
  std::ifstream groups("/proc/self/cgroup");
  std::string number, controllers, name;
  while (getline(groups, number, ':') && getline(groups, controllers, ':') &&
         getline(groups, name)) {
    const bool governs =
        ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!governs && !controllers.empty()) continue;
    folders.push_back(governs ? "/sys/fs/cgroup/" + controller : "/sys/fs/cgroup");
    for (const path& part : path(name).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

/// One cpu_set_t has room for only 1,024.
using Cores = std::array<cpu_set_t, 16>;

std::optional<Cores> cores_of_process() {
  Cores cores{};
  const bool is_known = sched_getaffinity(getpid(), sizeof cores, cores.data()) == 0;
  return is_known ? std::optional(cores) : std::nullopt;
}

}  // namespace

// Where a group has no limit, the file is absent, or holds "max" or -1.

int64_t system_memory() {
  int64_t least = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (const path& group : control_groups("memory")) {
    for (const char* file : {"memory.high", "memory.max", "memory.limit_in_bytes"}) {
      if (int64_t bytes = 0; std::ifstream(group / file) >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

int64_t system_cores() {
  const std::optional<Cores> cores = cores_of_process();
  int64_t least = cores ? CPU_COUNT_S(sizeof(Cores), cores->data()) : sysconf(_SC_NPROCESSORS_ONLN);
  for (const path& group : control_groups("cpu")) {
    int64_t quota = 0, period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) least = std::min(least, ceil_div(quota, period));
  }
  return std::max<int64_t>(least, 1);
}

void use_cores_of_process() {
  if (const auto cores = cores_of_process()) sched_setaffinity(0, sizeof(Cores), cores->data());
}

}  // namespace lx
