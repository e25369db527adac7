// The methods for `[`, `[[` and their replacements, which read their arguments from their frames.
#include <cstdio>
#include <cstring>
#include <string_view>

#include "array.h"
#include "routines.h"
#include "selections.h"

namespace longaxis {
namespace {

bool is_call_to(SEXP expression, const char* name, int arity) {
  return TYPEOF(expression) == LANGSXP && CAR(expression) == Rf_install(name) &&
         Rf_length(expression) == arity + 1;
}

bool is_negated_range(SEXP expression) {
  return is_call_to(expression, "-", 1) && is_call_to(CADR(expression), "(", 1) &&
         is_call_to(CADR(CADR(expression)), ":", 2);
}

SEXP evaluated(SEXP expression, SEXP frame) {
  SEXP value = Rf_eval(PROTECT(expression), frame);
  UNPROTECT(1);
  return value;
}

/// R would expand -(a:b) to negate it. This is NULL if the dots come from some other frame.
SEXP negated_range(SEXP expression, SEXP frame) {
  SEXP range = PROTECT(Rf_lang2(Rf_install("quote"), CADR(expression)));
  SEXP call = PROTECT(Rf_lang1(Rf_install("sys.call")));
  SEXP caller = PROTECT(Rf_lang1(Rf_install("parent.frame")));
  SEXP value = evaluated(Rf_lang4(Rf_install("negated"), range, call, caller), frame);
  UNPROTECT(3);
  return value;
}

bool is_missing(SEXP name, SEXP frame) {
  return Rf_asLogical(evaluated(Rf_lang2(Rf_install("missing"), name), frame));
}

SEXP substituted(SEXP expression, SEXP frame) {
  return evaluated(Rf_lang2(Rf_install("substitute"), expression), frame);
}

SEXP spelled_dots(SEXP frame) {
  return CDR(substituted(Rf_lang2(Rf_install("list"), R_DotsSymbol), frame));
}

/// Whether some of these expressions may give a variable's value to another.
bool may_keep_a_value(SEXP expressions) {
  for (SEXP cell = expressions; !Rf_isNull(cell); cell = CDR(cell)) {
    SEXP call = CAR(cell);
    if (TYPEOF(call) != LANGSXP) continue;
    if (TYPEOF(CAR(call)) != SYMSXP) return true;
    const std::string_view name = CHAR(PRINTNAME(CAR(call)));
    if (name == "<-" || name == "<<-" || name == "=" || name == "assign") return true;
    const bool is_known = R_existsVarInFrame(R_BaseEnv, CAR(call)) || name.substr(0, 3) == "lx_";
    if (!is_known || may_keep_a_value(CDR(call))) return true;
  }
  return false;
}

/// The values of a method's dots, with TRUE for an empty one. x[] has none.
SEXP given_subscripts(SEXP frame, SEXP spelled) {
  SEXP subscripts = PROTECT(Rf_allocVector(VECSXP, Rf_length(spelled)));
  bool is_empty = false;
  for (int i = 0; !Rf_isNull(spelled); ++i, spelled = CDR(spelled)) {
    char name[16];
    std::snprintf(name, sizeof name, "..%d", i + 1);
    SEXP dot = Rf_install(name);
    is_empty = TYPEOF(CAR(spelled)) == SYMSXP && is_missing(dot, frame);
    SEXP value = is_empty ? Rf_ScalarLogical(TRUE) : R_NilValue;
    if (is_negated_range(CAR(spelled))) value = negated_range(CAR(spelled), frame);
    SET_VECTOR_ELT(subscripts, i, Rf_isNull(value) ? Rf_eval(dot, frame) : value);
  }
  SEXP result =
      is_empty && XLENGTH(subscripts) == 1 ? Rf_allocVector(VECSXP, 0) : borrow_each(subscripts);
  UNPROTECT(1);
  return result;
}

SEXP argument_in(SEXP frame, const char* name) { return Rf_eval(Rf_install(name), frame); }

/// Whether the subscripts are for R's code to look at first.
bool need_r(SEXP subscripts, SEXP caller, bool is_single) {
  for (R_xlen_t i = 0; i < XLENGTH(subscripts); ++i) {
    SEXP subscript = VECTOR_ELT(subscripts, i);
    if (TYPEOF(subscript) == STRSXP || (is_single && !is_position(subscript))) return true;
  }
  return (is_single && XLENGTH(subscripts) == 0) || is_in_base_r(caller);
}

bool ask_r(const char* name, SEXP argument) {
  const bool answer = Rf_asLogical(call_r(name, {PROTECT(argument)}));
  UNPROTECT(1);
  return answer;
}

SEXP private_copy(SEXP x) {
  SEXP copy = take_own_copy(PROTECT(duplicate_array(x)));
  UNPROTECT(1);
  return copy;
}

/// What `[<-` may change.
SEXP target_in(SEXP frame, SEXP caller, SEXP spelled_subscripts) {
  SEXP x = argument_in(frame, "x");
  if (is_foreign(x) && is_in_base_r(caller) && ask_r("works_on_a_copy", caller))
    return private_copy(x);
  // For an assignment R has duplicated x if it may be shared, though before it ran the subscripts.
  // For a direct call it has not.
  const bool is_assignment = substituted(Rf_install("x"), frame) == Rf_install("*tmp*");
  if (is_assignment &&
      (!may_keep_a_value(spelled_subscripts) || ask_r("is_only_variable", borrowed(x)))) {
    return assignment_target(x);
  }
  if (writes_through(x)) call_r("refuse_shared_write", {});
  return private_copy(x);
}

}  // namespace

bool is_in_base_r(SEXP frame) {
  SEXP home = Rf_topenv(R_NilValue, frame);
  if (!R_IsNamespaceEnv(home)) return false;
  const char* name = CHAR(STRING_ELT(R_NamespaceEnvSpec(home), 0));
  for (const char* package :
       {"base", "stats", "utils", "graphics", "grDevices", "methods", "splines", "tools"}) {
    if (std::strcmp(name, package) == 0) return true;
  }
  return false;
}

SEXP extract_in(SEXP frame, SEXP caller, bool is_single) {
  SEXP subscripts = PROTECT(given_subscripts(frame, PROTECT(spelled_dots(frame))));
  SEXP x = PROTECT(borrowed(argument_in(frame, "x")));
  const bool drop = is_single || to_flag(argument_in(frame, "drop"), "drop");
  SEXP result = need_r(subscripts, caller, is_single)
                    ? call_r("extracted", {x, subscripts, Rf_ScalarLogical(drop), caller,
                                           Rf_ScalarLogical(is_single)})
                    : extract_elements(x, subscripts, drop);
  if (is_single) Rf_setAttrib(result, R_NamesSymbol, R_NilValue);
  if (Rf_inherits(result, "integer64")) result = call_r("for_caller", {result, caller});
  UNPROTECT(3);
  return result;
}

SEXP replace_in(SEXP frame, SEXP caller, bool is_single) {
  SEXP spelled = PROTECT(spelled_dots(frame));
  SEXP subscripts = PROTECT(given_subscripts(frame, spelled));
  const bool is_value_last = XLENGTH(subscripts) > 0 && is_missing(Rf_install("value"), frame);
  SEXP value = PROTECT(is_value_last ? VECTOR_ELT(subscripts, XLENGTH(subscripts) - 1)
                                     : borrowed(argument_in(frame, "value")));
  subscripts =
      PROTECT(is_value_last ? Rf_xlengthgets(subscripts, XLENGTH(subscripts) - 1) : subscripts);
  SEXP target = PROTECT(target_in(frame, caller, spelled));
  SEXP x = PROTECT(borrowed(target));
  SEXP result =
      need_r(subscripts, caller, is_single) || !is_operand(value)
          ? call_r("replaced", {x, subscripts, value, caller, Rf_ScalarLogical(is_single)})
          : replace_elements(x, subscripts, value, caller);
  UNPROTECT(6);
  return Rf_isNull(result) ? target : result;
}

}  // namespace longaxis
