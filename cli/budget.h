// How the memory budget is shared. Decoding needs room too, and a chunk cannot spill.
#pragma once

#include <longaxis.hpp>

namespace lx::cli {

/// What does not fit in the budget then goes to a disk, which /tmp often is not.
void allow_spilling();

/// While it lives, arrays spill once they have taken this share of the budget.
class BudgetShare {
 public:
  explicit BudgetShare(double share);
  BudgetShare(const BudgetShare&) = delete;
  BudgetShare& operator=(const BudgetShare&) = delete;
  ~BudgetShare() { static_cast<void>(lx_set_memory_limit(limit_)); }

 private:
  int64_t limit_ = memory_limit();
};

}  // namespace lx::cli
