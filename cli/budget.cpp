#include "budget.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace lx::cli {

void allow_spilling() {
  const char* chosen = std::getenv("TMPDIR");
  const char* folder = chosen ? chosen : "/var/tmp";
  if (!spill_directory() && access(folder, W_OK) == 0) set_spill_directory(folder);
}

BudgetShare::BudgetShare(double share) {
  if (!spill_directory()) return;
  const auto spare = static_cast<double>(std::max<int64_t>(limit_ - live_bytes(), 0));
  set_memory_limit(limit_ - static_cast<int64_t>((1 - share) * spare));
}

}  // namespace lx::cli
