/* An operator's arguments, by the types that LongAxis::Operators gives them. */
#include "arguments.h"

#include "arrays.h"
#include "errors.h"
#include "inspection.h"
#include "lists.h"
#include "nested.h"
#include "objects.h"
#include "scalars.h"
#include "scratch.h"
#include "text.h"

/* Each of these reads a settled value. */

static lx_value as_elements(pTHX_ SV* value, const char* name, lx_dtype if_empty) {
  lx_array x = lxp_find_array(aTHX_ value);
  if (x) return lx_array_value(x);
  if (!lxp_find_list(value)) {
    value = lxp_numify(aTHX_ value);
    lx_value number = lx_none();
    if (!lxp_read_number(aTHX_ value, &number)) {
      lxp_refuse_value(aTHX_ name, value, "an array, a list or a number");
    }
  }
  SV* object = lxp_from_nested(aTHX_ value, name, LX_NO_DTYPE, if_empty);
  return lx_array_value(lxp_find_array(aTHX_ object));
}

static lx_value as_array(pTHX_ SV* value, const char* name) {
  return as_elements(aTHX_ value, name, LX_FLOAT64);
}

static lx_value as_indices(pTHX_ SV* value, const char* name) {
  return as_elements(aTHX_ value, name, LX_INT64);
}

/* No list here: what was written to its array would be lost. */
static lx_value as_target(pTHX_ SV* value, const char* name) {
  return lx_array_value(lxp_to_array(aTHX_ value, name));
}

static lx_value as_list(pTHX_ SV* value, const char* name, lx_dtype if_empty) {
  AV* list = lxp_find_list(value);
  if (!list) lxp_refuse_value(aTHX_ name, value, "a list of arrays");
  const SSize_t count = (SSize_t)av_count(list);
  lx_array* items = lxp_scratch(aTHX_ count, sizeof(lx_array));
  for (SSize_t i = 0; i < count; ++i) {
    const char* item_name = lxp_item_name(aTHX_ name, i);
    items[i] = as_elements(aTHX_ lxp_item(aTHX_ list, i), item_name, if_empty).as.array;
  }
  return lx_arrays_value((lx_arrays){items, count});
}

static lx_value as_arrays(pTHX_ SV* value, const char* name) {
  return as_list(aTHX_ value, name, LX_FLOAT64);
}

static lx_value as_index_arrays(pTHX_ SV* value, const char* name) {
  return as_list(aTHX_ value, name, LX_INT64);
}

static bool has_elements(pTHX_ SV* value) {
  return lxp_find_array(aTHX_ value) || lxp_find_list(value);
}

static lx_value as_operand(pTHX_ SV* value, const char* name) {
  return (has_elements(aTHX_ value) ? as_array : lxp_to_number)(aTHX_ value, name);
}

static lx_value as_integer(pTHX_ SV* value, const char* name) {
  return lx_int(lxp_to_int64(aTHX_ value, name));
}

static lx_value as_exact(pTHX_ SV* value, const char* name) {
  const lx_value number = lxp_to_number(aTHX_ value, name);
  if (lxp_may_be_rounded(number, LX_INT64)) lxp_refuse_rounded(aTHX_ name, number);
  return number;
}

static lx_value as_positions(pTHX_ SV* value, const char* name) {
  if (has_elements(aTHX_ value)) return as_indices(aTHX_ value, name);
  if (!lxp_is_text(aTHX_ value)) return as_integer(aTHX_ value, name);
  lx_range range;
  if (!lxp_read_range(aTHX_ value, &range)) {
    lxp_refuse_value(aTHX_ name, value, "an integer, 'start:stop:step', a list or an array");
  }
  return lx_range_value(range);
}

static lx_value as_subscripts(pTHX_ SV* value, const char* name) {
  return lx_subscripts_value(lxp_to_subscripts(aTHX_ value, name));
}

static lx_value as_dims(pTHX_ SV* value, const char* name) {
  return lx_dims_value(lxp_to_dims(aTHX_ value, name));
}

static lx_value as_bool(pTHX_ SV* value, const char* name) {
  PERL_UNUSED_ARG(name);
  return lx_bool(SvTRUE(value));
}

static lx_value as_dtype(pTHX_ SV* value, const char* name) {
  return lx_int(lxp_to_dtype(aTHX_ value, name));
}

static lx_value as_order(pTHX_ SV* value, const char* name) {
  return lx_int(lxp_to_order(aTHX_ value, name));
}

static lx_value as_device(pTHX_ SV* value, const char* name) {
  return lx_device_value(lxp_to_device(aTHX_ value, name));
}

typedef struct argument_type {
  const char* name;
  lx_value (*read)(pTHX_ SV* value, const char* name);
  bool is_stored; /* whether numbers take the dtype of the call's first array, or its dtype */
} argument_type;

static const argument_type types[] = {
    {"array", as_array, false},         {"operand", as_operand, false},
    {"target", as_target, false},       {"values", as_operand, true},
    {"scalar", lxp_to_number, true},    {"exact", as_exact, false},
    {"arrays", as_arrays, false},       {"indices", as_indices, false},
    {"positions", as_positions, false}, {"subscripts", as_subscripts, false},
    {"shape", as_dims, false},          {"axes", as_dims, false},
    {"axis", as_integer, false},        {"count", as_integer, false},
    {"bool", as_bool, false},           {"dtype", as_dtype, false},
    {"order", as_order, false},         {"device", as_device, false},
    {"counts", as_dims, false},         {"index_arrays", as_index_arrays, false},
};

/* A question mark after the name lets undef stand for none. */
static const argument_type* find_type(pTHX_ SV* spelling, bool* is_nullable) {
  if (SvPOK(spelling) && SvCUR(spelling) > 0) {
    *is_nullable = SvEND(spelling)[-1] == '?';
    const size_t length = SvCUR(spelling) - *is_nullable;
    for (const argument_type* type = types; type < C_ARRAY_END(types); ++type) {
      if (strnEQ(type->name, SvPVX(spelling), length) && strlen(type->name) == length) return type;
    }
  }
  lxp_refuse_value(aTHX_ "the type", spelling, "that of an argument");
}

static lx_dtype first_dtype(pTHX_ const lx_argument* arguments, SSize_t count) {
  lx_dtype dtype = LX_NO_DTYPE;
  for (SSize_t i = 0; i < count && dtype == LX_NO_DTYPE; ++i) {
    const lx_value value = arguments[i].value;
    if (value.kind == LX_KIND_ARRAY) lxp_check(aTHX_ lx_array_dtype(value.as.array, &dtype));
  }
  return dtype;
}

lx_argument* lxp_to_arguments(pTHX_ SV* triples, lx_dim_t* count) {
  triples = lxp_settle(aTHX_ triples);
  AV* list = lxp_find_list(triples);
  if (!list) lxp_refuse_value(aTHX_ "arguments", triples, "a list");
  const SSize_t length = (SSize_t)av_count(list) / 3;
  lx_argument* arguments = lxp_scratch(aTHX_ length, sizeof *arguments);

  lx_dtype stored_as = LX_NO_DTYPE;
  const lx_argument* large_float = NULL;
  for (SSize_t i = 0; i < length; ++i) {
    lx_argument* argument = &arguments[i];
    argument->name = lxp_to_utf8(aTHX_ lxp_item(aTHX_ list, 3 * i), "an argument's name");
    SV* spelling = lxp_item(aTHX_ list, 3 * i + 1);
    SV* value = lxp_item(aTHX_ list, 3 * i + 2);
    AV* words = lxp_find_list(spelling);
    if (words) {
      argument->value = lx_int(lxp_to_choice(aTHX_ value, argument->name, words));
      continue;
    }

    bool is_nullable = false;
    const argument_type* type = find_type(aTHX_ spelling, &is_nullable);
    argument->value = lx_none();
    if (is_nullable && !SvOK(value)) continue;

    /* The library would cast an array of these numbers, and wrap those that do not fit. */
    if (type->is_stored && type->read == as_operand && lxp_find_list(value)) {
      const lx_dtype dtype = first_dtype(aTHX_ arguments, i);
      value = lxp_from_nested(aTHX_ value, argument->name, dtype, dtype);
    }
    argument->value = type->read(aTHX_ value, argument->name);
    if (type->read == as_dtype) stored_as = (lx_dtype)argument->value.as.integer;
    if (type->is_stored && lxp_may_be_rounded(argument->value, LX_INT64)) large_float = argument;
  }

  if (large_float) {
    if (stored_as == LX_NO_DTYPE) stored_as = first_dtype(aTHX_ arguments, length);
    if (lxp_may_be_rounded(large_float->value, stored_as)) {
      lxp_refuse_rounded(aTHX_ large_float->name, large_float->value);
    }
  }
  *count = length;
  return arguments;
}
