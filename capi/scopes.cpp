// A scope is its depth among those that its thread has open.
#include "scopes.h"

#include <algorithm>
#include <vector>

#include "guard.h"
#include "handles.h"

namespace lx::capi {
namespace {

struct Scoped {
  lx_array handle;
  lx_scope scope;
};

thread_local lx_scope innermost = 0;

/// Outer scopes first. A thread that opens none never makes the list.
std::vector<Scoped>& scoped_handles() {
  thread_local std::vector<Scoped> handles;
  return handles;
}

std::vector<Scoped>::iterator start_of(lx_scope scope) {
  return std::ranges::lower_bound(scoped_handles(), scope, {}, &Scoped::scope);
}

/// Takes a handle off the list, if it is in `scope` or one within that.
bool remove_from(lx_scope scope, lx_array handle) {
  lookup(handle, "x");
  if (innermost == 0) return false;
  std::vector<Scoped>& handles = scoped_handles();
  const auto end = std::reverse_iterator(start_of(scope));
  const auto found = std::ranges::find(handles.rbegin(), end, handle, &Scoped::handle);
  if (found != end) handles.erase(std::prev(found.base()));
  return found != end;
}

}  // namespace

/// Handles that were released by hand go first, so that a long loop in a scope takes no memory.
void make_room_in_scope() {
  if (innermost == 0) return;
  std::vector<Scoped>& handles = scoped_handles();
  if (handles.size() < handles.capacity()) return;
  std::erase_if(handles, [](const Scoped& each) { return !is_live(each.handle); });
  handles.reserve(2 * handles.size() + 16);
}

void add_to_scope(lx_array handle) noexcept {
  if (innermost > 0) scoped_handles().push_back({handle, innermost});
}

}  // namespace lx::capi

using namespace lx::capi;

lx_scope lx_scope_open(void) { return ++innermost; }

void lx_scope_close(lx_scope scope) {
  if (scope < 1 || scope > innermost) return;
  // One at a time, since a release may run a deleter that calls the library.
  std::vector<Scoped>& handles = scoped_handles();
  while (!handles.empty() && handles.back().scope >= scope) {
    lx_array handle = handles.back().handle;
    handles.pop_back();
    if (is_live(handle)) lx_release(handle);
  }
  innermost = scope - 1;
}

lx_status lx_scope_keep(lx_array x) {
  return guarded("scope_keep", [&] {
    if (remove_from(innermost, x) && innermost > 1)
      scoped_handles().insert(start_of(innermost), {x, innermost - 1});
  });
}

lx_status lx_scope_forget(lx_array x) {
  return guarded("scope_forget", [&] { remove_from(1, x); });
}
