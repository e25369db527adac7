// R takes a value to be shared for ever once a list, an error or even sum() has had it. These look
// at the variables themselves, to tell whether another one has the array that is being assigned to.
#include <Rversion.h>

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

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

void for_each_variable(SEXP environment, FunctionRef<void(SEXP name, SEXP value)> visit) {
  SEXP names = PROTECT(R_lsInternal3(environment, TRUE, FALSE));
  for (R_xlen_t i = 0; i < XLENGTH(names); ++i) {
    SEXP name = Rf_installChar(STRING_ELT(names, i));
    if (name != R_DotsSymbol && name != Rf_install("*tmp*"))
      visit(name, value_of(name, environment));
  }
  UNPROTECT(1);
}

void for_each_attribute(SEXP x, FunctionRef<void(SEXP)> visit) {
#if R_VERSION >= R_Version(4, 6, 0)
  const auto each = [](SEXP, SEXP value, void* function) -> SEXP {
    (*static_cast<FunctionRef<void(SEXP)>*>(function))(value);
    return nullptr;
  };
  R_mapAttrib(x, each, &visit);
#else
  for (SEXP cell = ATTRIB(x); !Rf_isNull(cell); cell = CDR(cell)) visit(CAR(cell));
#endif
}

/// Counts the variables that have an array of one storage, in themselves or in a list or attribute.
/// It leaves out those of packages, and those of R's own functions and of ours.
class Search {
 public:
  /// It stops at two. An array that is no duplicate of x is a view, which counts twice.
  int count(const Array& x, SEXP frames) {
    *this = {};
    x_ = &x;
    add(R_GlobalEnv);
    for (R_xlen_t i = 0; i < Rf_xlength(frames); ++i) {
      add(VECTOR_ELT(frames, i));
      SET_VECTOR_ELT(frames, i, R_NilValue);  // R would count this reference too
    }
    int total = 0;
    while (!waiting_.empty() && total < 2) {
      SEXP environment = waiting_.back();
      waiting_.pop_back();
      SEXP parent = environment == R_GlobalEnv ? R_EmptyEnv : call_r("parent.env", {environment});
      if (parent == package_namespace()) continue;
      follow(parent);
      for_each_variable(environment, [&](SEXP, SEXP value) { total += count_in(value); });
    }
    return total;
  }

 private:
  void add(SEXP environment) {
    if (seen_.insert(environment).second) waiting_.push_back(environment);
  }

  void follow(SEXP environment) {
    const bool is_r_own = environment == R_EmptyEnv || environment == R_BaseEnv ||
                          R_IsNamespaceEnv(environment) || R_IsPackageEnv(environment);
    if (!is_r_own && !is_in_base_r(environment)) add(environment);
  }

  int count_in(SEXP value) {
    if (const Array* array = find_array(value)) {
      if (array->storage != x_->storage || array->is_freed) return 0;
      if (is_our_vector(value) && is_borrowed(value)) return 0;
      return array->birth == x_->birth ? 1 : 2;
    }
    if (TYPEOF(value) == ENVSXP) follow(value);
    if (TYPEOF(value) == CLOSXP) follow(call_r("environment", {value}));
    if (!Rf_isVector(value) && TYPEOF(value) != S4SXP) return 0;
    if (TYPEOF(value) != VECSXP || !MAYBE_SHARED(value)) return count_in_parts(value);
    const auto known = shared_lists_.find(value);
    if (known != shared_lists_.end()) return known->second;
    return shared_lists_[value] = count_in_parts(value);
  }

  int count_in_parts(SEXP value) {
    R_CheckStack();
    int total = 0;
    for_each_attribute(value, [&](SEXP attribute) { total += count_in(attribute); });
    for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && i < XLENGTH(value) && total < 2; ++i) {
      total += count_in(VECTOR_ELT(value, i));
    }
    return total;
  }

  const Array* x_ = nullptr;
  std::vector<SEXP> waiting_;
  std::unordered_set<SEXP> seen_;
  std::unordered_map<SEXP, int> shared_lists_;
};

}  // namespace

bool is_only_variable(SEXP x, SEXP frames) {
  // Not on the stack, which an R error may leave without destructors.
  static Search search;
  return search.count(array_of(x, "x"), frames) < 2;
}

bool give_stand_in(SEXP x, const char* name, SEXP environment) {
  const Array& array = array_of(x, "x");
  SEXP symbol = Rf_install(name);
  SEXP value = R_existsVarInFrame(environment, symbol) ? value_of(symbol, environment) : R_NilValue;
  const Array* other = is_array(value) ? find_array(value) : nullptr;
  if (!other || other == &array || other->birth != array.birth || !other->handle) return false;
  if (R_BindingIsLocked(symbol, environment)) return false;
  Rf_defineVar(symbol, PROTECT(duplicate_array(value)), environment);
  UNPROTECT(1);
  return true;
}

SEXP clear_last_value(SEXP x) {
  const Array* last = find_array(value_of(R_LastvalueSymbol, R_BaseEnv));
  if (last && last->storage == array_of(x, "x").storage) {
    const bool was_locked = R_BindingIsLocked(R_LastvalueSymbol, R_BaseEnv);
    R_unLockBinding(R_LastvalueSymbol, R_BaseEnv);
    Rf_defineVar(R_LastvalueSymbol, R_NilValue, R_BaseEnv);
    if (was_locked) R_LockBinding(R_LastvalueSymbol, R_BaseEnv);
  }
  return R_NilValue;
}

}  // namespace longaxis
