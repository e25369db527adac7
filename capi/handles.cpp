// A handle is the number of a slot, and above it the slot's generation, which a release advances.
#include "handles.h"

#include <deque>
#include <memory>

#include "array/integers.h"
#include "runtime/memory.h"
#include "runtime/shared.h"

namespace lx::capi {
namespace {

/// Apart from its slot, so that a release gives the memory back.
struct Entry {
  Array array;
  const Scope* owner;
  HeapCharge charge{sizeof(Entry)};
};

class HandleTable {
 public:
  uint64_t add(std::unique_ptr<Entry>&& entry) {
    if (first_free_ == no_slot) {
      if (slots_.size() == no_slot)
        fail(Status::out_of_memory, "there are ", no_slot, " handles already");
      slots_.emplace_back();
      first_free_ = narrow<uint32_t>(slots_.size() - 1);
    }
    const uint32_t number = first_free_;
    Slot& slot = slots_[number];
    first_free_ = slot.next_free;
    slot.entry = std::move(entry);
    return uint64_t{slot.generation} << 32 | number;
  }

  /// Null if it has been released.
  Entry* entry_of(uint64_t handle) const {
    const uint64_t number = handle & no_slot;
    const bool is_current = number < slots_.size() && slots_[number].generation == handle >> 32;
    return is_current ? slots_[number].entry.get() : nullptr;
  }

  Entry& find(uint64_t handle, const char* name) const {
    if (Entry* entry = entry_of(handle)) return *entry;
    fail(Status::bad_handle, name, " is handle ", handle,
         ", which has been released or was never made");
  }

  /// Returns the array, so that its storage is let go after the table is unlocked.
  std::unique_ptr<Entry> remove(uint64_t handle) {
    find(handle, "x");
    const auto number = narrow<uint32_t>(handle & no_slot);
    Slot& slot = slots_[number];
    // A slot that has used every generation is retired, so no handle is ever given out twice.
    if (++slot.generation != 0) slot.next_free = std::exchange(first_free_, number);
    return std::move(slot.entry);
  }

 private:
  static constexpr uint32_t no_slot = UINT32_MAX;

  struct Slot {
    std::unique_ptr<Entry> entry;
    uint32_t generation = 1;
    uint32_t next_free = no_slot;
  };

  std::deque<Slot> slots_;
  uint32_t first_free_ = no_slot;
};

}  // namespace

lx_array new_handle(const Array& x) {
  Scope* scope = scope_for_new_handle();
  std::unique_ptr<Entry> entry(new Entry{x, scope});
  const auto handle = std::bit_cast<lx_array>(Shared<HandleTable>()->add(std::move(entry)));
  if (scope) scope->push_back(handle);
  return handle;
}

const Scope* owner_of(lx_array handle) {
  const Shared<HandleTable> table;
  const Entry* entry = table->entry_of(std::bit_cast<uint64_t>(handle));
  return entry ? entry->owner : nullptr;
}

void give_to(Scope* scope, lx_array handle) {
  Shared<HandleTable>()->find(std::bit_cast<uint64_t>(handle), "x").owner = scope;
  if (scope) scope->push_back(handle);
}

Array lookup(lx_array handle, const char* name) {
  if (!handle) fail(Status::invalid_argument, name, " is null, but must be an array");
  Array x = Shared<HandleTable>()->find(std::bit_cast<uint64_t>(handle), name).array;
  x.storage().before_use();
  return x;
}

void release(lx_array handle) {
  const auto outlives_the_lock = Shared<HandleTable>()->remove(std::bit_cast<uint64_t>(handle));
}

}  // namespace lx::capi
