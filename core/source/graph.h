// Which deferred results need which storage, and which threads are at work on them. The process has
// one Graph, reached as `Shared<Graph>()`.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/function_ref.h"
#include "runtime/shared.h"
#include "source/deferred.h"

namespace lx {

/// Results that were found under the lock, for use after it.
using DeferredList = std::vector<std::weak_ptr<Deferred>>;

class Graph {
 public:
  /// One thread's hold on some storages.
  struct Hold {
    enum class Kind : uint8_t {
      reading,  // computing a deferred result from them
      moving,   // putting their elements into new memory, which one thread is enough for
    };

    Kind kind;
    std::vector<const Storage*> storages;
    std::thread::id thread = std::this_thread::get_id();
    uint64_t serial = 0;

    bool is(Kind wanted, const Storage& storage) const;
  };
  using Holds = std::list<Hold>;

  /// False if another thread has just given out the address of an operand.
  bool add(Deferred& result);
  void remove(Deferred& result);
  /// Gives a result another array in place of one operand's.
  void redirect(Deferred& result, Deferred::Operand& operand, const Array& array);
  /// For a storage that is about to own this much memory.
  void note_memory(const Storage& storage, int64_t bytes);

  /// The results that have the storage as an operand.
  std::vector<Deferred*> dependents_of(const Storage& storage) const;
  /// The nearest results that need the storage, and that something besides other results holds.
  /// Once they are stored, nothing needs it.
  std::vector<Deferred*> held_results_of(const Storage& storage) const;
  /// Those with much memory, that only deferred results keep alive.
  std::vector<const Storage*> orphans() const;
  /// An array of each mapping of a file that results need.
  std::vector<Array> operands_in(const MappedFile& file) const;

  Holds::iterator take(Hold hold);
  void release(Holds::iterator hold);
  const Holds& holds() const { return holds_; }
  /// That of the next hold.
  uint64_t next_serial() const { return next_serial_; }

  void after_fork_in_child();

 private:
  void link(Deferred& result, const Storage& storage);
  void unlink(Deferred& result, const Storage& storage);
  int64_t references_to(const Storage& storage) const;
  /// For a storage that has dependents.
  const Array& some_operand_in(const Storage& storage) const;

  /// With a result once for each of its operands.
  std::unordered_map<const Storage*, std::unordered_multiset<Deferred*>> dependents_;
  /// Those keys that own enough memory to be worth freeing.
  std::unordered_set<const Storage*> large_;
  Holds holds_;
  uint64_t next_serial_ = 0;
};

/// Ends a hold that was taken under the lock.
class HoldGuard {
 public:
  HoldGuard() = default;
  HoldGuard(const HoldGuard&) = delete;
  HoldGuard& operator=(const HoldGuard&) = delete;
  ~HoldGuard();

  void take(const Shared<Graph>& graph, Graph::Hold hold) { hold_ = graph->take(std::move(hold)); }
  /// Takes the one hold for moving a storage. False if some thread has it.
  bool try_to_move(const Storage& storage);
  /// The same, once no other thread has it. A thread that may not wait goes on without it.
  void wait_to_move(const Storage& storage);

 private:
  std::optional<Graph::Holds::iterator> hold_;
};

/// Such a thread never waits, as two of them might for ever. It is one in a progress callback.
bool this_thread_has_holds();

/// Waits until no hold passes the test. The call can be cancelled meanwhile.
void wait_for_holds(FunctionRef<bool(const Graph::Hold&)> is_in_the_way);

}  // namespace lx
