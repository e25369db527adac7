#pragma once

#include <cstdint>

namespace lx {

/// Within its lifetime, this thread's host blocks of up to `most_bytes` count against the budget,
/// but are neither refused nor spilled.
class Overdraft {
 public:
  explicit Overdraft(int64_t most_bytes);
  Overdraft(const Overdraft&) = delete;
  Overdraft& operator=(const Overdraft&) = delete;
  ~Overdraft();

 private:
  int64_t outer_;
};

}  // namespace lx
