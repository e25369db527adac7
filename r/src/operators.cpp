// Runs the generated lx_* functions by R's conventions. R/operators.R says what the fields of a
// declaration mean.
#include <cinttypes>
#include <cmath>
#include <cstring>

#include "array.h"
#include "elements.h"
#include "invoke.h"
#include "routines.h"

namespace longaxis {
namespace {

bool is_word(SEXP strings, R_xlen_t place, const char* word) {
  return std::strcmp(CHAR(STRING_ELT(strings, place)), word) == 0;
}

bool is_extreme(SEXP op) {
  return TYPEOF(op) == STRSXP && XLENGTH(op) == 1 &&
         (is_word(op, 0, "min") || is_word(op, 0, "max"));
}

/// R would count the list's reference for ever, and copy the array at its first `[<-`.
SEXP taken_from(SEXP list) {
  SEXP value = VECTOR_ELT(list, 0);
  SET_VECTOR_ELT(list, 0, R_NilValue);
  return value;
}

SEXP first_array(SEXP value) {
  if (TYPEOF(value) == VECSXP && XLENGTH(value) > 0) value = VECTOR_ELT(value, 0);
  return is_array(value) ? value : R_NilValue;
}

/// Coordinates have a row for each axis, and it is their rows that turn round.
lx_array mirrored_as(lx_array x, bool is_coordinates) {
  return is_coordinates && shape_of(x).count == 2 ? call("flip", x, Dims{0}) : mirrored(x);
}

void mirror(lx_value& value, bool is_coordinates) {
  if (value.kind == LX_KIND_ARRAY) value.as.array = mirrored_as(value.as.array, is_coordinates);
  if (value.kind != LX_KIND_ARRAYS) return;
  auto* items = const_cast<lx_array*>(value.as.arrays.items);
  for (lx_dim_t i = 0; i < value.as.arrays.count; ++i) items[i] = mirrored(items[i]);
}

bool is_same_number(lx_value a, lx_value b) {
  if (a.kind == LX_KIND_FLOAT)
    return b.kind == LX_KIND_INT && a.as.real == static_cast<double>(b.as.integer);
  return a.kind != LX_KIND_NONE && b.kind != LX_KIND_NONE && a.as.integer == b.as.integer;
}

bool any_coded(SEXP value) {
  for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && i < XLENGTH(value); ++i) {
    if (any_coded(VECTOR_ELT(value, i))) return true;
  }
  return is_array(value) && array_of(value, "x").type.is_coded();
}

bool has_wide_data(SEXP value) {
  if (is_array(value)) return array_of(value, "x").type.r_type == RType::integer64;
  for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && i < XLENGTH(value); ++i) {
    if (has_wide_data(VECTOR_ELT(value, i))) return true;
  }
  return Rf_inherits(value, "integer64");
}

class OperatorCall {
 public:
  OperatorCall(SEXP declaration, SEXP given)
      : declaration_(declaration),
        given_(given),
        types_(field(declaration, "types")),
        kinds_(field(declaration, "results")),
        picks_elements_(flag("picks_elements") &&
                        (!is_given("op") || is_extreme(field(given, "op")))) {}

  SEXP run() {
    SEXP original = PROTECT(Rf_shallow_duplicate(given_));
    convert_arguments();
    if (skips_in_two() && std::isnan(Rf_asReal(field(original, "skip")))) {
      given_ = call_r("with_nan_for_na", {given_});
      subject_ = VECTOR_ELT(given_, 0);
    }
    SEXP converted = PROTECT(given_);
    if (any_coded(given_)) check_codes();
    const bool is_plain = flag("is_plain");
    given_ =
        PROTECT(is_plain ? given_ : call_r("aligned_arguments", {declaration_, given_, original}));
    SEXP results = PROTECT(scoped([&] { return invoke(); }));
    for (R_xlen_t i = 0; !is_plain && i < XLENGTH(results); ++i) {
      SEXP x = VECTOR_ELT(results, i);
      if (is_array(x))
        SET_VECTOR_ELT(results, i, published(call_r("realigned", {x, declaration_, converted})));
    }
    if (gives(0, "arrays")) {
      results = call_r("listed_like", {results, declaration_, original});
    } else if (Rf_xlength(kinds_) == 1) {
      results = taken_from(results);
      if (flag("keeps_labels")) results = labelled_like(results, VECTOR_ELT(original, 0));
    }
    UNPROTECT(4);
    return results;
  }

 private:
  /// Whether R/arguments.R would leave a value as it is.
  bool is_ready(SEXP value, R_xlen_t place) const {
    if (Rf_isNull(value)) return LOGICAL_ELT(field(declaration_, "nullable"), place);
    if (is_word(types_, place, "bool")) {
      return TYPEOF(value) == LGLSXP && XLENGTH(value) == 1 && LOGICAL_ELT(value, 0) != NA_LOGICAL;
    }
    const bool is_operand = is_word(types_, place, "operand");
    if (is_array(value)) return is_operand || is_word(types_, place, "array");
    return is_operand && is_plain_number(value) && XLENGTH(value) == 1 && !Rf_isArray(value);
  }

  void convert_arguments() {
    for (R_xlen_t i = 0; i < XLENGTH(given_); ++i) {
      if (!is_ready(VECTOR_ELT(given_, i), i)) {
        SEXP place = PROTECT(from_dim(i + 1, "place"));
        SET_VECTOR_ELT(
            given_, i,
            call_r("c_argument", {VECTOR_ELT(given_, i), place, declaration_, subject_}));
        UNPROTECT(1);
      }
      if (i == 0) subject_ = first_array(VECTOR_ELT(given_, 0));
    }
  }

  /// To the library a missing-value code is a number, which it may move or skip but not compute
  /// with.
  void check_codes() const {
    const Type subject = Rf_isNull(subject_) ? Type(LX_BOOL) : array_of(subject_, "x").type;
    const bool moves = flag("moves_elements") && !is_given("dtype") && !std::strstr(name(), "_add");
    const lx_value skip = to_value(field(given_, "skip"), "skip");
    const bool skips = subject.is_coded() && is_same_number(skip, subject.na_code) &&
                       !skips_in_two() && !(picks_elements_ && converts(subject.dtype));
    for (R_xlen_t i = 0; i < XLENGTH(given_); ++i) {
      const char* label = CHAR(STRING_ELT(Rf_getAttrib(given_, R_NamesSymbol), i));
      SEXP value = VECTOR_ELT(given_, i);
      if (i > 0 && is_word(types_, i, "target")) {
        // A result that keeps the code would lose its NA in an array that has another, or none.
        const bool keeps_code = subject.is_coded() && (moves || picks_elements_);
        if (keeps_code && gives(0, "array") && !Rf_isNull(value))
          check_code_of(value, label, subject);
        break;
      }
      const bool may_be_coded =
          is_word(types_, i, "elements") || (i == 0 && is_word(types_, i, "target"))
              ? moves
              : !is_input(i) || (i == 0 && (moves || skips));
      if (may_be_coded || !any_coded(value)) continue;
      const bool has_skip =
          i == 0 && has_type("skip") && !(picks_elements_ && converts(subject.dtype));
      fail(LX_INVALID_ARGUMENT,
           "%s: %s has a missing-value code, which would count as a number; %s", name(), label,
           has_skip ? "pass skip = NA" : "see ?lx_na_code");
    }
  }

  /// Whether `skip` is given, and applies to a second array too.
  bool skips_in_two() const {
    return is_given("skip") && is_word(types_, 1, "array") && !Rf_isNull(VECTOR_ELT(given_, 1));
  }

  /// Whether the result is asked for in another dtype, in which a code would be a number.
  bool converts(lx_dtype dtype) const {
    if (is_given("dtype")) return to_value(field(given_, "dtype"), "dtype").as.integer != dtype;
    return has_type("dtype") && is_given("out") &&
           array_of(field(given_, "out"), "out").type.dtype != dtype;
  }

  void check_code_of(SEXP out, const char* label, const Type& subject) const {
    const Type& type = array_of(out, label).type;
    if (type.dtype != subject.dtype || is_same_number(type.na_code, subject.na_code)) return;
    fail(LX_INVALID_ARGUMENT, "%s: %s must have the result's missing-value code, which is %" PRId64,
         name(), label, subject.na_code.as.integer);
  }

  SEXP invoke() const {
    lx_argument* arguments = to_arguments(given_);
    Dims has_out;
    for (R_xlen_t i = 0; i < XLENGTH(given_); ++i) {
      const bool is_target =
          is_word(types_, i, "target") && arguments[i].value.kind != LX_KIND_NONE;
      if (is_word(types_, i, "target")) has_out.push_back(is_target);
      if (is_target) note_write(array_of(VECTOR_ELT(given_, i), arguments[i].name));
      if (flag("mirrored")) mirror(arguments[i].value, is_target && gives(0, "coordinates"));
    }
    lx_arrays made{};
    const lx_status status = try_to_invoke(name(), arguments, XLENGTH(given_), made);
    if (status != LX_OK) {
      outside_scopes([&] {
        call_r("raise", {PROTECT(Rf_mkString(lx_status_name(status))),
                         PROTECT(Rf_mkString(lx_last_error())), declaration_, subject_});
      });
    }
    SEXP results = PROTECT(Rf_allocVector(VECSXP, made.count));
    for (lx_dim_t i = 0; i < made.count; ++i) {
      const R_xlen_t place = gives(0, "arrays") ? 0 : i;
      if (gives_positions(place)) call("add", made.items[i], lx_int(1), made.items[i]);
      if (!has_out[place]) SET_VECTOR_ELT(results, i, result(made.items[i], place));
    }
    UNPROTECT(1);
    return results;
  }

  const char* name() const { return to_utf8_text(field(declaration_, "name"), "name"); }

  bool has_type(const char* type) const {
    for (R_xlen_t i = 0; i < XLENGTH(types_); ++i) {
      if (is_word(types_, i, type)) return true;
    }
    return false;
  }

  /// Whether the operator computes with that argument's elements.
  bool is_input(R_xlen_t place) const {
    return is_word(types_, place, "array") || is_word(types_, place, "arrays") ||
           is_word(types_, place, "operand") || is_word(types_, place, "integers");
  }

  bool flag(const char* name) const { return to_flag(field(declaration_, name), name); }
  bool is_given(const char* name) const { return !Rf_isNull(field(given_, name)); }

  bool gives(R_xlen_t place, const char* kind) const {
    return place < Rf_xlength(kinds_) && is_word(kinds_, place, kind);
  }

  bool gives_positions(R_xlen_t place) const {
    return gives(place, "indices") || gives(place, "coordinates");
  }

  SEXP result(lx_array x, R_xlen_t place) const {
    if (flag("mirrored")) x = mirrored_as(x, gives(place, "coordinates"));
    const Typed typed{x, result_type(x, place)};
    if (flag("gives_scalars") && shape_of(x).count == 0 && !is_recorded(x)) {
      return to_vector(typed, typed.type.r_type);
    }
    SEXP vector = to_r(typed, source_of(x, given_));
    array_behind(vector).is_variable = std::strcmp(name(), "track") == 0;
    return published(vector);
  }

  Type result_type(lx_array x, R_xlen_t place) const {
    const lx_dtype dtype = dtype_of(x);
    const bool has_gaps = flag("leaves_gaps") && !is_float(dtype);
    if (gives_positions(place) || gives(place, "counts") || has_gaps) {
      Type positions(dtype, RType::real);
      if (has_gaps || (gives_positions(place) && is_given("skip"))) positions.na_code = lx_int(0);
      return any_missing({x, positions}) ? positions : Type(dtype, RType::real);
    }
    if (!Rf_isNull(subject_) && array_of(subject_, "x").type.dtype == dtype &&
        (flag("moves_elements") || (picks_elements_ && is_given("skip")))) {
      return array_of(subject_, "x").type;
    }
    // Only 64-bit data gives integer64. A count or a sum of narrower integers is a checked double.
    if (!is_wide(dtype) || is_given("dtype")) return Type(dtype);
    for (R_xlen_t i = 0; i < XLENGTH(given_); ++i) {
      const bool is_data = is_input(i) || is_word(types_, i, "scalar");
      if (is_data && has_wide_data(VECTOR_ELT(given_, i))) return Type(dtype);
    }
    return {dtype, RType::real};
  }

  SEXP declaration_;
  SEXP given_;
  /// The array that axes and positions refer to, if there is one.
  SEXP subject_ = R_NilValue;
  SEXP types_;
  SEXP kinds_;
  bool picks_elements_;
};

}  // namespace

SEXP run_operator(SEXP declaration, SEXP given) {
  return OperatorCall(declaration, borrow_each(given)).run();
}

}  // namespace longaxis
