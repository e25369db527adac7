#include "source/storing.h"

#include <ranges>
#include <unordered_map>

#include "source/program.h"

namespace lx {
namespace {

bool fits(const Deferred& result) { return result.bytes() <= free_bytes(result.device()) / 2; }

void compute_and_keep(Deferred& result) {
  if (!result.is_deferred()) return;
  const OwnInputs inputs;
  const Array elements = copy_in_memory(result.whole());
  inputs.confirm();
  result.become(elements);
}

/// For storing that no caller has asked for, so that its failure is nobody's.
bool try_to_store(Deferred& result) {
  HoldGuard moving;
  if (!moving.try_to_move(result)) return false;
  try {
    const Preparation preparation;
    compute_and_keep(result);
    return true;
  } catch (const Error& error) {
    if (error.status() == Status::cancelled) throw;
    const Shared<Graph> lock;
    result.elements_computed = 0;  // so that it is not tried again at once
    result.times_read = 0;
    return false;
  }
}

/// Under the lock.
bool is_worth_storing(const Deferred& result) {
  // Planning a read takes as long as moving this much, which tells when elements are read singly.
  constexpr double bytes_to_plan = 32 << 10;
  constexpr double few_reads = 16;
  const auto size = static_cast<double>(result.shape.product());
  const auto item = static_cast<double>(item_bytes(result.dtype));
  const double beyond_reading = std::max(result.cost.computing - item, item / 8);
  const double saved = size * result.cost.spared;
  return (result.elements_computed - size) * beyond_reading > saved ||
         (!result.reads_chunks &&
          static_cast<double>(result.times_read) > std::max(saved / bytes_to_plan, few_reads));
}

/// Calls `visit` under the lock for each result that reading x computes, the outermost first.
void for_each_part(const Array& x, FunctionRef<void(const std::shared_ptr<Deferred>&)> visit) {
  if (!x.is_deferred() || is_in_chunks(x)) return;
  const Program program(x);
  if (program.parts().empty()) {
    if (x.is_deferred()) for_each_part(Deferred::of(x).whole(), visit);
    return;
  }
  for (const std::weak_ptr<Deferred>& part : program.parts() | std::views::reverse) {
    const std::shared_ptr<Deferred> result = part.lock();
    const Shared<Graph> lock;
    if (result && result->is_deferred()) visit(result);
  }
  for (const Array& leaf : program.leaves()) for_each_part(leaf, visit);
}

}  // namespace

void expect_reads(const Array& x, double times) {
  if (!x.is_deferred() || x.size() == 0) return;
  std::shared_ptr<Deferred> chosen;
  const auto choose = [&](const std::shared_ptr<Deferred>& result) {
    if (!chosen && is_worth_storing(*result) && fits(*result)) chosen = result;
  };
  for_each_part(x, [&](const std::shared_ptr<Deferred>& result) {
    result->elements_computed += static_cast<double>(x.size()) * times;
    ++result->times_read;
    choose(result);
  });
  // What lies under a stored result is no longer read.
  while (chosen && try_to_store(*std::exchange(chosen, nullptr))) for_each_part(x, choose);
}

void expect_random_reads(const Array& x) {
  constexpr int64_t small_part = 8;
  if (!x.is_deferred() || x.size() == 0) return;
  if (reads_chunks(x) || unrepeated(x).bytes() < Deferred::of(x).bytes() / small_part)
    return expect_reads(x, small_part);
  x.storage().store();
}

bool fits_in_memory(const Array& x) { return !x.is_deferred() || fits(Deferred::of(x)); }

void store_now(Deferred& result) {
  if (!result.is_deferred()) return;
  expect_reads(result.whole());
  HoldGuard moving;
  moving.wait_to_move(result);
  compute_and_keep(result);
}

void store_operands(const Array& x) {
  std::vector<Deferred::Operand> operands;
  {
    const Shared<Graph> lock;
    operands = Deferred::of(x).operands;
  }
  for (const Deferred::Operand& operand : operands) operand.array.storage().store();
}

bool store_if_it_fits(Deferred& result) {
  if (!fits(result)) return false;
  expect_reads(result.whole());
  return try_to_store(result);
}

void reclaim_memory() { reclaim_memory_of(Device{}); }

/// Results that share an input each count as keeping an equal part of it.
void reclaim_memory_of(std::optional<Device> device) {
  thread_local bool is_reclaiming = false;
  if (is_reclaiming) return;
  DeferredList smaller;
  {
    const Shared<Graph> graph;
    std::unordered_map<Deferred*, int64_t> kept_bytes;
    for (const Storage* input : graph->orphans()) {
      if (device && input->device() != *device) continue;
      const std::vector<Deferred*> results = graph->held_results_of(*input);
      for (Deferred* result : results) {
        int64_t& kept = kept_bytes[result];
        if (kept > result->bytes()) continue;  // it is listed already
        kept += input->owned_bytes() / std::ssize(results);
        if (kept > result->bytes()) smaller.push_back(result->weak_from_this());
      }
    }
  }
  struct Reclaiming {
    Reclaiming() { is_reclaiming = true; }
    ~Reclaiming() { is_reclaiming = false; }
  } const reclaiming;
  for (const std::weak_ptr<Deferred>& each : smaller) {
    if (const std::shared_ptr<Deferred> result = each.lock()) try_to_store(*result);
  }
}

}  // namespace lx
