#include "source/settling.h"

#include <algorithm>

#include "array/foreign.h"
#include "source/graph.h"
#include "source/storing.h"

namespace lx {
namespace {

/// The part of a storage that deferred results read, in bytes from its origin.
struct Needed {
  int64_t first = INT64_MAX;
  int64_t end = INT64_MIN;

  int64_t bytes() const { return first < end ? end - first : 0; }
  void include(const Array& x) {
    first = std::min(first, x.place() - x.reach_below());
    end = std::max(end, x.place() - x.reach_below() + x.reach());
  }
  bool covers(const Array& x) const {
    return x.place() - x.reach_below() >= first && x.place() - x.reach_below() + x.reach() <= end;
  }
};

template <class Visitor>
void for_each_use(const Shared<Graph>& graph, const Storage& storage, const Visitor& visit) {
  for (Deferred* result : graph->dependents_of(storage)) {
    for (Deferred::Operand& operand : result->operands) {
      if (&operand.array.storage() == &storage) visit(*result, operand);
    }
  }
}

Needed needed_of(const Shared<Graph>& graph, const Storage& storage) {
  Needed needed;
  for_each_use(graph, storage,
               [&](Deferred&, const Deferred::Operand& operand) { needed.include(operand.array); });
  return needed;
}

void store_results_if_smaller(const Storage& storage) {
  DeferredList results;
  {
    const Shared<Graph> graph;
    int128 bytes = 0;
    for (Deferred* result : graph->held_results_of(storage)) {
      bytes += result->bytes();
      results.push_back(result->weak_from_this());
    }
    if (bytes > needed_of(graph, storage).bytes()) return;
  }
  for (const std::weak_ptr<Deferred>& each : results) {
    const std::shared_ptr<Deferred> result = each.lock();
    try {
      if (result) result->store();
    } catch (const Error& error) {
      // Another of its inputs may be unreadable, which is for its own readers to hear.
      if (error.status() == Status::cancelled || error.status() == Status::out_of_memory) throw;
    }
  }
}

void hand_out_copy(const Storage& storage) {
  HoldGuard moving;
  moving.wait_to_move(storage);
  const Needed needed = needed_of(Shared<Graph>(), storage);
  if (needed.bytes() == 0) return;
  // NOLINTNEXTLINE(*-int-to-ptr)
  void* start = reinterpret_cast<void*>(storage.origin() + needed.first);
  const Array bytes = copy_in_memory(
      adopt({start, DType::uint8, {needed.bytes()}}, std::make_shared<Storage>(storage.device())));
  const Shared<Graph> graph;
  for_each_use(graph, storage, [&](Deferred& result, Deferred::Operand& operand) {
    const Array& old = operand.array;
    if (!needed.covers(old)) return;  // another thread has deferred it since
    graph->redirect(
        result, operand,
        bytes.reinterpreted(old.place() - needed.first, old.dtype(), old.shape(), old.strides()));
    if (operand.version && operand.version->is_current()) operand.version = nullptr;
  });
}

void wait_for_readers(const Storage& storage) {
  const uint64_t first_later = Shared<Graph>()->next_serial();
  const bool has_holds = this_thread_has_holds();
  wait_for_holds([&](const Graph::Hold& hold) {
    if (hold.serial >= first_later || !hold.is(Graph::Hold::Kind::reading, storage)) return false;
    if (!has_holds) return true;
    fail(Status::unsupported,
         "a progress callback cannot write to an array while a result that was deferred from it is "
         "being read; evaluate that result first");
  });
}

/// The caller keeps the storage alive.
void settle(const Storage& storage) {
  if (storage.watchers == 0) return;
  const Preparation preparation;
  try {
    store_results_if_smaller(storage);
    hand_out_copy(storage);
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
    fail(error.status(), "keeping the results that were deferred from the array ", error.what());
  }
  wait_for_readers(storage);
}

}  // namespace

void before_writing(const Array& x) {
  x.storage().store();
  settle(x.storage());
  x.storage().before_write();
}

void before_writing_file(const Storage& mapping) {
  if (!mapping.file) return;
  const std::vector<Array> others = Shared<Graph>()->operands_in(*mapping.file);
  for (const Array& other : others) settle(other.storage());
}

Loan::Loan(const Array& x) : array(x), is_due_(!x.read_only()) {
  if (!is_due_) return;
  ++x.storage().loans;
  try {
    before_writing(x);
  } catch (...) {
    --x.storage().loans;
    throw;
  }
}

Loan::~Loan() {
  if (is_due_) --array.storage().loans;
}

}  // namespace lx
