// To its user, a scope is its depth among those that the thread has open.
#include "scopes.h"

#include <deque>
#include <utility>

#include "guard.h"
#include "handles.h"

namespace lx::capi {
namespace {

thread_local lx_scope innermost = 0;
/// Outermost first, as far as any has had a handle. It has no destructor, because a scope may be
/// opened while a thread or the process exits.
thread_local std::deque<Scope>* open_scopes = nullptr;

/// Handles that have left go first, so that a long loop in a scope takes no memory.
Scope& scope_with_room(lx_scope depth) {
  if (!open_scopes) open_scopes = new std::deque<Scope>;
  while (std::ssize(*open_scopes) < depth) open_scopes->emplace_back();
  Scope& scope = (*open_scopes)[depth - 1];
  if (scope.size() == scope.capacity()) {
    std::erase_if(scope, [&](lx_array handle) { return owner_of(handle) != &scope; });
    scope.reserve(2 * scope.size() + 16);
  }
  return scope;
}

}  // namespace

Scope* scope_for_new_handle() { return innermost > 0 ? &scope_with_room(innermost) : nullptr; }

}  // namespace lx::capi

using namespace lx::capi;

lx_scope lx_scope_open(void) { return ++innermost; }

void lx_scope_close(lx_scope scope) {
  if (scope < 1 || scope > innermost) return;
  // A step at a time, since a release may run a deleter that calls the library.
  while (open_scopes && std::ssize(*open_scopes) >= scope) {
    Scope& last = open_scopes->back();
    if (last.empty()) {
      open_scopes->pop_back();
      continue;
    }
    lx_array handle = last.back();
    last.pop_back();
    if (owner_of(handle) == &last) lx_release(handle);
  }
  innermost = scope - 1;
  if (innermost == 0) delete std::exchange(open_scopes, nullptr);
}

lx_status lx_scope_keep(lx_array x) {
  return guarded("scope_keep", [&] {
    lookup(x, "x");
    if (innermost == 0 || owner_of(x) != &scope_with_room(innermost)) return;
    give_to(innermost > 1 ? &scope_with_room(innermost - 1) : nullptr, x);
  });
}

lx_status lx_scope_forget(lx_array x) {
  return guarded("scope_forget", [&] {
    lookup(x, "x");
    give_to(nullptr, x);
  });
}
