// How R's own C code sees an array: by element through a small window, or all at once through a
// copy that counts against the budget. R may keep that pointer, so the copy lasts as long as the
// array. R may also write through it, and a hash tells whether it has.
#include <pthread.h>

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <string_view>
#include <utility>

#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

using Clock = RCopy::Clock;

constexpr lx_dim_t window_size = 1024;
/// R is taken to want every element once it has walked through so many windows.
constexpr lx_dim_t long_walk = 64;

uint64_t all_writes = 0;

/// R has no vector of 64-bit integers, so its C code sees doubles.
RType seen_as(const Array& x) {
  return x.type.r_type == RType::integer64 ? RType::real : x.type.r_type;
}

lx_dim_t bytes_in_r(const Array& x) { return seen_as(x) == RType::real ? 8 : 4; }

Array& opened(SEXP vector) {
  open_again(vector, "the array");
  Array& x = array_behind(vector);
  // One number is taken to be read on purpose.
  if (x.may_be_tracked && x.size > 1 && is_recorded(x.handle)) {
    fail(LX_UNSUPPORTED,
         "no gradient passes through this function; use the operators and generics, "
         "or lx_detach() the tracked array first");
  }
  return x;
}

size_t hash_of_whole(const Array& x) {
  const std::string_view bytes(static_cast<char*>(x.whole.data), x.size * bytes_in_r(x));
  return std::hash<std::string_view>()(bytes);
}

/// Another program gives no notice of its writes, so a copy of exposed storage is good only while
/// R keeps using it. A pause as long as the copying took at most doubles the cost of R's work.
bool is_current(RCopy& copy, const Storage& storage) {
  if (copy.count == 0 || copy.writes != writes_to(storage)) return false;
  if (!storage.is_exposed) return true;
  const Clock::time_point now = Clock::now();
  return now - std::exchange(copy.last_use, now) < copy.trusted_for;
}

void fill(RCopy& copy, const Array& x, lx_dim_t capacity, lx_dim_t first) {
  const Clock::time_point began = Clock::now();
  const lx_dim_t count = std::min(capacity, x.size - first);
  copy.count = 0;
  in_scope([&] {
    if (!copy.memory) {
      copy.memory = call("empty", Dims{capacity}, Type::in_r(seen_as(x)).dtype);
      remove_temporary(copy.memory);
      check(lx_data(copy.memory, &copy.data));
    }
    lx_array part = x.handle;
    if (count < x.size) {
      part = call("empty", Dims{count}, x.type.dtype);
      void* data = nullptr;
      check(lx_data(part, &data));
      check(lx_read(x.handle, LX_COLUMN_MAJOR, first, count, data));
    }
    read_into(copy.data, {part, x.type}, seen_as(x));
  });
  copy.first = first;
  copy.count = count;
  copy.writes = writes_to(*x.storage);
  copy.last_use = Clock::now();
  copy.trusted_for =
      std::max<Clock::duration>(copy.last_use - began, std::chrono::microseconds(50));
}

/// The address of the elements, to read them, if they lie as those of an R vector do.
void* direct_address(const Array& x) {
  if (x.type.dtype != LX_FLOAT64 || device_of(x.handle).kind != LX_CPU) return nullptr;
  if (x.storage->is_decoded) return nullptr;
  const Dims strides = strides_of(x.handle);
  lx_dim_t expected = 1;
  for (lx_dim_t axis = 0; axis < strides.count; expected *= x.shape[axis++]) {
    if (x.shape[axis] > 1 && strides[axis] != expected) return nullptr;
  }
  void* data = nullptr;
  // A writable address would keep the library from deferring anything more.
  without_collecting([&] { in_scope([&] { check(lx_data(call("lazy", x), &data)); }); });
  return reinterpret_cast<uintptr_t>(data) % alignof(double) == 0 ? data : nullptr;
}

/// The library would not hear of the write, and a gradient may need the elements as they are.
bool may_write_directly(const Array& x) {
  return x.is_holder() && x.storage->holders == 1 && !x.storage->is_exposed &&
         !Array::any_was_tracked;
}

}  // namespace

/// R has turned its collector off for this method.
void* data_pointer(SEXP vector, Rboolean writable) {
  static double nothing = 0;
  Array& x = opened(vector);
  if (x.size == 0) return &nothing;
  if (!x.direct && !x.whole.memory) {
    without_collecting([&] { check_room(x.size, bytes_in_r(x)); });
    x.direct = direct_address(x);
  }
  if (x.direct && !x.whole.memory && (!writable || may_write_directly(x))) {
    if (writable) without_collecting([&] { check(lx_data(x.handle, &x.direct)); });
    return x.direct;
  }
  if (!is_current(x.whole, *x.storage)) {
    without_collecting([&] {
      accept_changes(vector);
      if (!x.whole.memory) check_room(x.size, bytes_in_r(x));
      fill(x.whole, x, x.size, 0);
      x.whole_hash = hash_of_whole(x);
      x.whole.last_use = Clock::now();
    });
  }
  x.may_be_changed = x.may_be_changed || writable;
  return x.whole.data;
}

std::pair<const void*, lx_dim_t> elements_from(SEXP vector, lx_dim_t place) {
  Array& x = opened(vector);
  if (x.may_be_changed && !is_current(x.whole, *x.storage)) {
    without_collecting([&] { accept_changes(vector); });
  }
  if (const void* all = x.may_be_changed ? x.whole.data : x.direct) {
    return {static_cast<const char*>(all) + place * bytes_in_r(x), x.size - place};
  }
  RCopy& window = x.window;
  const lx_dim_t first = place - place % window_size;
  if (window.first != first || !is_current(window, *x.storage)) {
    const lx_dim_t step = std::abs(first - window.first);
    if (step != 0) x.adjacent_windows = step == window_size ? x.adjacent_windows + 1 : 0;
    without_collecting([&] {
      if (x.adjacent_windows == long_walk && !x.whole.memory) check_room(x.size, bytes_in_r(x));
      fill(window, x, std::min(window_size, x.size), first);
    });
  }
  return {static_cast<const char*>(window.data) + (place - first) * bytes_in_r(x),
          window.count - (place - first)};
}

void accept_changes(SEXP vector) {
  Array& x = array_behind(vector);
  if (!x.may_be_changed) return;
  const size_t hash = hash_of_whole(x);
  if (hash != x.whole_hash) {
    in_scope([&] { x.become(reshaped(call("copy", x.whole.memory), x.shape)); });
    x.type = Type::in_r(seen_as(x));
    x.is_variable = false;
    x.whole_hash = hash;
    x.whole.writes = writes_to(*x.storage);
    x.whole.was_written = true;
    x.whole.count = x.size;
    set_file(vector, R_NilValue);
  }
  x.may_be_changed = x.whole.was_written && x.whole.writes == writes_to(*x.storage);
}

uint64_t writes_to(const Storage& storage) {
  return storage.is_exposed ? all_writes : storage.writes;
}

void note_write(Array& x) { x.storage->writes = ++all_writes; }

void check_room(lx_dim_t count, lx_dim_t item_bytes) {
  const auto spare = [] {
    lx_dim_t bytes = 0;
    check(lx_device_describe(lx_cpu(), nullptr, nullptr, &bytes));
    return bytes;
  };
  if (count <= spare() / item_bytes) return;
  collect();
  if (count <= spare() / item_bytes) return;
  constexpr double mebibyte = 1 << 20;
  fail(LX_OUT_OF_MEMORY,
       "R needs all %" PRId64
       " elements as a vector of its own, which is %.1f MiB, but the budget "
       "has %.1f MiB free; use an lx_* function or one in ?\"longaxis-generics\", call as.vector() "
       "on a part such as x[1:1000], or make room with gc() or lx_set_memory_limit()",
       count, static_cast<double>(count) * static_cast<double>(item_bytes) / mebibyte,
       static_cast<double>(spare()) / mebibyte);
}

void note_forks() {
  // A child may write to a mapped file.
  pthread_atfork(nullptr, [] { ++all_writes; }, nullptr);
}

// ---- Routines ----

SEXP refuse_past_budget(lx_dim_t count, lx_dim_t item_bytes) {
  check_room(count, item_bytes);
  return R_NilValue;
}

}  // namespace longaxis
