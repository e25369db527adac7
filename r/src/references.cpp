// R takes a value to be shared for ever once a list, an error or even sum() has had it. Where a
// copy is no way out, the variables themselves are searched for the arrays of a storage.
#include <Rversion.h>

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

/// A variable, or an element of a list.
struct Place {
  SEXP container = nullptr;
  SEXP name = nullptr;
  R_xlen_t index = 0;
  SEXP value = nullptr;
};

/// NULL for an argument that has not been evaluated, and for what is computed when it is read.
SEXP value_of(SEXP name, SEXP environment) {
#if R_VERSION >= R_Version(4, 6, 0)
  const R_BindingType_t kind = R_GetBindingType(name, environment);
  const bool is_known = kind == R_BindingTypeValue || kind == R_BindingTypeForced;
  return is_known ? R_getVar(name, environment, FALSE) : R_NilValue;
#else
  if (R_BindingIsActive(name, environment)) return R_NilValue;
  SEXP value = Rf_findVarInFrame(environment, name);
  return TYPEOF(value) == PROMSXP ? PRVALUE(value) : value;
#endif
}

/// It leaves out the variables of packages, and those of R's own functions and of ours.
class Search {
 public:
  /// A list counts once for each variable that has it. It stops at two.
  int count(const Storage& storage, SEXP frames) {
    *this = {};
    storage_ = &storage;
    add_environment(R_GlobalEnv);
    for (SEXP cell = frames; !Rf_isNull(cell); cell = CDR(cell)) {
      add_environment(CAR(cell));
      SETCAR(cell, R_NilValue);  // R would count this reference too
    }
    int total = 0;
    while (!waiting_.empty() && total < 2) {
      SEXP environment = waiting_.back();
      waiting_.pop_back();
      total += in_environment(environment);
    }
    return total;
  }

  Place latest;

 private:
  void add_environment(SEXP environment) {
    if (TYPEOF(environment) != ENVSXP || environment == R_EmptyEnv || environment == R_BaseEnv)
      return;
    if (R_IsNamespaceEnv(environment) || R_IsPackageEnv(environment) || is_in_base_r(environment))
      return;
    if (seen_.insert(environment).second) waiting_.push_back(environment);
  }

  int in_environment(SEXP environment) {
    SEXP parent = environment == R_GlobalEnv ? R_NilValue : call_r("parent.env", {environment});
    if (parent == package_namespace()) return 0;
    add_environment(parent);
    SEXP names = PROTECT(R_lsInternal3(environment, TRUE, FALSE));
    int total = 0;
    for (R_xlen_t i = 0; i < XLENGTH(names); ++i) {
      SEXP name = Rf_installChar(STRING_ELT(names, i));
      if (name == R_DotsSymbol || name == Rf_install("*tmp*")) continue;
      total += in_place({environment, name, 0, value_of(name, environment)});
    }
    UNPROTECT(1);
    return total;
  }

  int in_place(const Place& place) {
    SEXP value = place.value;
    if (const Array* array = find_array(value)) {
      if (array->storage.get() != storage_ || array->is_freed) return 0;
      if (is_our_vector(value) && is_borrowed(value)) return 0;
      latest = place;
      return 1;
    }
    if (TYPEOF(value) == CLOSXP) add_environment(call_r("environment", {value}));
    add_environment(value);
    if (TYPEOF(value) == S4SXP) {
      const int total = in_elements(PROTECT(call_r("attributes", {value})));
      if (total > 0) latest.container = nullptr;
      UNPROTECT(1);
      return total;
    }
    if (TYPEOF(value) != VECSXP) return 0;
    if (!MAYBE_SHARED(value)) return in_elements(value);
    const auto known = shared_lists_.find(value);
    return known != shared_lists_.end() ? known->second : shared_lists_[value] = in_elements(value);
  }

  int in_elements(SEXP list) {
    R_CheckStack();
    int total = 0;
    for (R_xlen_t i = 0; i < Rf_xlength(list) && total < 2; ++i) {
      total += in_place({list, nullptr, i, VECTOR_ELT(list, i)});
    }
    return total;
  }

  const Storage* storage_ = nullptr;
  std::vector<SEXP> waiting_;
  std::unordered_set<SEXP> seen_;
  std::unordered_map<SEXP, int> shared_lists_;
};

/// Not on the stack, which an R error may leave without destructors.
Search search;

/// Whether no variable has the storage of x, but the one that is being assigned to.
bool is_only_reference(const Array& x, SEXP frames) {
  const int count = search.count(*x.storage, frames);
  return count == 0 || (count == 1 && find_array(search.latest.value)->birth == x.birth);
}

}  // namespace

bool has_one_reference(SEXP x, SEXP frames) { return is_only_reference(array_of(x, "x"), frames); }

bool let_go_of_original(SEXP x, SEXP frames) {
  const Array& array = array_of(x, "x");
  const Place& place = search.latest;
  if (!is_only_reference(array, frames) || !place.container || find_array(place.value) == &array) {
    return false;
  }
  if (place.name && R_BindingIsLocked(place.name, place.container)) return false;
  SEXP stand_in = PROTECT(duplicate_array(place.value));
  if (place.name) {
    Rf_defineVar(place.name, stand_in, place.container);
  } else {
    SET_VECTOR_ELT(place.container, place.index, stand_in);
  }
  UNPROTECT(1);
  return true;
}

}  // namespace longaxis
