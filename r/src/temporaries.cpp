// The arrays that a piece of work makes on its way, which are freed as it ends.
#include <algorithm>
#include <utility>
#include <vector>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

struct Temporary {
  lx_array handle;
  Array* owner;
};

std::vector<Temporary> temporaries;
int open_scopes = 0;

}  // namespace

void in_scope(FunctionRef<void()> work) {
  const size_t earlier = temporaries.size();
  ++open_scopes;
  with_cleanup(work, [&] {
    --open_scopes;
    while (temporaries.size() > earlier) {
      const Temporary last = temporaries.back();
      temporaries.pop_back();
      if (last.owner) {
        last.owner->free();
      } else {
        lx_release(last.handle);
      }
    }
  });
}

void outside_scopes(FunctionRef<void()> work) {
  const int earlier = std::exchange(open_scopes, 0);
  with_cleanup(work, [&] { open_scopes = earlier; });
}

void warn(const char* message) {
  outside_scopes([&] { Rf_warningcall(R_NilValue, "%s", message); });
}

lx_array add_temporary(lx_array handle, Array* owner) {
  if (open_scopes > 0) temporaries.push_back({handle, owner});
  return handle;
}

bool remove_temporary(lx_array handle) {
  // The many results of one call are taken in their order, and any other is among the latest.
  static size_t next = 0;
  if (!handle) return false;
  if (next >= temporaries.size() || temporaries[next].handle != handle) {
    const auto found = std::find_if(temporaries.rbegin(), temporaries.rend(),
                                    [&](const Temporary& each) { return each.handle == handle; });
    if (found == temporaries.rend()) return false;
    next = temporaries.rend() - found - 1;
  }
  temporaries[next++] = {};
  return true;
}

SEXP intermediate(SEXP vector) {
  add_temporary(array_behind(vector).handle, &array_behind(vector));
  return vector;
}

// ---- Routines ----

SEXP with_temporaries(SEXP frame) {
  Array* spared = nullptr;
  SEXP result = scoped([&] {
    SEXP value = Rf_eval(Rf_install("work"), frame);
    Array* array = find_array(value);
    if (array && remove_temporary(array->handle)) spared = array;
    return value;
  });
  if (spared) add_temporary(spared->handle, spared);
  return result;
}

SEXP without_temporaries(SEXP frame) {
  outside_scopes([&] { Rf_eval(Rf_install("work"), frame); });
  return R_NilValue;
}

SEXP lasting(SEXP x) {
  if (is_array(x)) remove_temporary(to_array(x, "x"));
  return x;
}

}  // namespace longaxis
