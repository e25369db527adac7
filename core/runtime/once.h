#pragma once

#include <atomic>
#include <memory>

namespace lx {

/// The result of `make()`, kept for the life of the process.
///
/// A function-local static would hold a lock while it is made, and a child forked meanwhile would
/// wait on that lock forever. Here, threads that race each make one, and the first is kept.
template <auto make>
auto& once() {
  using Value = decltype(make());
  static constinit std::atomic<Value*> kept = nullptr;
  Value* value = kept.load(std::memory_order_acquire);
  if (value) return *value;
  std::unique_ptr<Value> made(new Value(make()));
  return kept.compare_exchange_strong(value, made.get()) ? *made.release() : *value;
}

}  // namespace lx
