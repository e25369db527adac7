#include "source/graph.h"

#include <algorithm>
#include <chrono>

#include "runtime/settings.h"

namespace lx {

bool Graph::Hold::is(Kind wanted, const Storage& storage) const {
  return kind == wanted && std::ranges::find(storages, &storage) != storages.end();
}

bool Graph::add(Deferred& result) {
  for (const Deferred::Operand& operand : result.operands) link(result, operand.array.storage());
  // A loan is counted before its storage is settled, so one of the two sees the other.
  return std::ranges::none_of(result.operands, [](const Deferred::Operand& operand) {
    return operand.array.storage().loans > 0 && !operand.array.is_promised_unchanged();
  });
}

void Graph::remove(Deferred& result) {
  for (const Deferred::Operand& operand : result.operands) unlink(result, operand.array.storage());
}

void Graph::redirect(Deferred& result, Deferred::Operand& operand, const Array& array) {
  link(result, array.storage());
  unlink(result, operand.array.storage());
  operand.array = array;
}

void Graph::note_memory(const Storage& storage, int64_t bytes) {
  const bool is_large = bytes > settings().least_deferred_bytes / 64;
  if (is_large && references_to(storage) > 0) large_.insert(&storage);
}

void Graph::link(Deferred& result, const Storage& storage) {
  auto& results = dependents_[&storage];
  const size_t before = results.size();
  try {
    results.insert(&result);
    note_memory(storage, storage.owned_bytes());
  } catch (const std::bad_alloc&) {
    if (results.size() > before) results.erase(results.find(&result));
    if (results.empty()) dependents_.erase(&storage);
    throw;
  }
  ++storage.watchers;
}

/// There may be no link: that of a fused result is never made, and making one may have failed.
void Graph::unlink(Deferred& result, const Storage& storage) {
  const auto entry = dependents_.find(&storage);
  if (entry == dependents_.end()) return;
  auto& results = entry->second;
  if (const auto found = results.find(&result); found != results.end()) {
    results.erase(found);
    --storage.watchers;
  }
  if (!results.empty()) return;
  dependents_.erase(entry);
  large_.erase(&storage);
}

int64_t Graph::references_to(const Storage& storage) const {
  const auto entry = dependents_.find(&storage);
  return entry == dependents_.end() ? 0 : std::ssize(entry->second);
}

std::vector<Deferred*> Graph::dependents_of(const Storage& storage) const {
  const auto entry = dependents_.find(&storage);
  if (entry == dependents_.end()) return {};
  std::vector<Deferred*> results(entry->second.begin(), entry->second.end());
  results.erase(std::unique(results.begin(), results.end()), results.end());
  return results;
}

std::vector<Deferred*> Graph::held_results_of(const Storage& storage) const {
  std::vector<Deferred*> held;
  std::unordered_set<const Deferred*> seen;
  for (std::vector<Deferred*> unseen = dependents_of(storage); !unseen.empty();) {
    Deferred* result = unseen.back();
    unseen.pop_back();
    if (!seen.insert(result).second) continue;
    if (result->weak_from_this().use_count() > references_to(*result)) {
      held.push_back(result);
    } else {
      std::ranges::copy(dependents_of(*result), std::back_inserter(unseen));
    }
  }
  return held;
}

const Array& Graph::some_operand_in(const Storage& storage) const {
  const auto storage_of = [](const Deferred::Operand& operand) { return &operand.array.storage(); };
  const Deferred* result = *dependents_.at(&storage).begin();
  return std::ranges::find(result->operands, &storage, storage_of)->array;
}

std::vector<const Storage*> Graph::orphans() const {
  std::vector<const Storage*> found;
  for (const Storage* storage : large_) {
    if (some_operand_in(*storage).owners() == references_to(*storage)) found.push_back(storage);
  }
  return found;
}

std::vector<Array> Graph::operands_in(const MappedFile& file) const {
  std::vector<Array> found;
  for (const auto& [storage, results] : dependents_) {
    if (storage->is_deferred()) continue;
    const std::optional<MappedFile>& own = storage->file;
    if (own && own->disk == file.disk && own->inode == file.inode)
      found.push_back(some_operand_in(*storage));
  }
  return found;
}

Graph::Holds::iterator Graph::take(Hold hold) {
  hold.serial = next_serial_++;
  holds_.push_front(std::move(hold));
  for (const Storage* storage : holds_.front().storages) ++storage->watchers;
  return holds_.begin();
}

void Graph::release(Holds::iterator hold) {
  for (const Storage* storage : hold->storages) --storage->watchers;
  holds_.erase(hold);
}

void Graph::after_fork_in_child() {
  for (auto next = holds_.begin(); next != holds_.end();) {
    const auto hold = next++;
    if (hold->thread != std::this_thread::get_id()) release(hold);
  }
}

HoldGuard::~HoldGuard() {
  if (hold_) Shared<Graph>()->release(*hold_);
}

bool HoldGuard::try_to_move(const Storage& storage) {
  using enum Graph::Hold::Kind;
  const Shared<Graph> graph;
  const auto is_rival = [&](const Graph::Hold& hold) { return hold.is(moving, storage); };
  if (std::ranges::any_of(graph->holds(), is_rival)) return false;
  take(graph, {moving, {&storage}});
  return true;
}

void HoldGuard::wait_to_move(const Storage& storage) {
  const auto is_rival = [&](const Graph::Hold& hold) {
    return hold.is(Graph::Hold::Kind::moving, storage);
  };
  const bool may_wait = !this_thread_has_holds();
  while (!try_to_move(storage) && may_wait) wait_for_holds(is_rival);
}

bool this_thread_has_holds() {
  const Shared<Graph> graph;
  return std::ranges::find(graph->holds(), std::this_thread::get_id(), &Graph::Hold::thread) !=
         graph->holds().end();
}

void wait_for_holds(FunctionRef<bool(const Graph::Hold&)> is_in_the_way) {
  while (std::ranges::any_of(Shared<Graph>()->holds(), is_in_the_way)) {
    poll();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

}  // namespace lx
