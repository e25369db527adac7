// The Array behind a vector, and its count among the holders of its storage.
#include "array.h"

#include <utility>

namespace longaxis {

int64_t next_birth() {
  static int64_t arrays_made = 0;
  return ++arrays_made;
}

Array::Array(const Typed& x, const Dims& shape, std::shared_ptr<Storage> storage)
    : Typed(x),
      shape(shape),
      size(shape.product()),
      storage(std::move(storage)),
      birth(next_birth()),
      may_be_tracked(handle && is_tracked(handle)) {
  any_was_tracked = any_was_tracked || may_be_tracked;
}

void Array::hold() {
  if (is_freed || is_holder()) return;
  held_in_era = storage->era;
  ++storage->holders;
}

void Array::let_go() {
  storage->holders -= is_holder();
  held_in_era = 0;
}

void Array::join(std::shared_ptr<Storage> other) {
  const bool was_holder = is_holder();
  let_go();
  storage = std::move(other);
  if (was_holder) hold();
  direct = nullptr;
  // A copy of the old storage may have the count that the new one has.
  whole.count = window.count = 0;
}

void Array::become(lx_array other) {
  shape = shape_of(other);
  if (!share_storage(handle, other)) join(std::make_shared<Storage>());
  remove_temporary(other);
  remove_temporary(handle);
  lx_release(std::exchange(handle, other));
}

void Array::drop_r_copies() {
  lx_release(std::exchange(whole, {}).memory);
  lx_release(std::exchange(window, {}).memory);
  may_be_changed = false;
}

void Array::free() {
  drop_r_copies();
  direct = nullptr;
  remove_temporary(handle);
  lx_release(std::exchange(handle, nullptr));
  let_go();
  is_freed = true;
}

}  // namespace longaxis
