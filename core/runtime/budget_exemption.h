#pragma once

#include <cstdint>

namespace lx {

/// Within its lifetime, this thread's host blocks of up to `most_bytes` count against the budget,
/// but are neither refused nor spilled.
class BudgetExemption {
 public:
  explicit BudgetExemption(int64_t most_bytes);
  BudgetExemption(const BudgetExemption&) = delete;
  BudgetExemption& operator=(const BudgetExemption&) = delete;
  ~BudgetExemption();

 private:
  int64_t outer_;
};

}  // namespace lx
