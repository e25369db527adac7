/* Makes an array from nested lists: one walk chooses the dtype, and another stores the numbers.
 * Each checks the lists afresh, since Perl code may change them on the way. */
#include "nested.h"

#include <math.h>

#include "dtypes.h"
#include "entries.h"
#include "errors.h"
#include "inspection.h"
#include "objects.h"
#include "scalars.h"
#include "text.h"

typedef struct walk {
  const char* name;
  lx_dim_t rank;
  lx_dim_t shape[LX_MAX_RANK];
  lx_dim_t index[LX_MAX_RANK];
  void (*visit)(pTHX_ struct walk* walk, SV* item, lx_value number);
  lx_dtype dtype;
  bool chooses_dtype;
  lx_dim_t item_bytes;
  lx_array target;
  lx_dim_t written;
  lx_dim_t buffered;
  /* Elements go by lx_write, since the library defers nothing once an address is given out. */
  double buffer[512];
} walk;

static const char* name_at(pTHX_ const walk* w, lx_dim_t depth) {
  const char* name = w->name;
  for (lx_dim_t axis = 0; axis < depth; ++axis) name = lxp_item_name(aTHX_ name, w->index[axis]);
  return name;
}

/* The first item of each list gives the shape. */
static void measure(pTHX_ walk* w, SV* nested) {
  for (AV* list = lxp_find_list(nested); list; list = lxp_find_list(lxp_item(aTHX_ list, 0))) {
    if (w->rank == LX_MAX_RANK) {
      lxp_refuse(aTHX_ LX_INVALID_ARGUMENT, "%s is nested more than %d deep", w->name, LX_MAX_RANK);
    }
    w->shape[w->rank++] = (lx_dim_t)av_count(list);
  }
}

static _Noreturn void refuse_ragged(pTHX_ const walk* w, lx_dim_t depth, SV* item) {
  AV* list = lxp_find_list(item);
  SV* given = sv_2mortal(list ? newSVpvf("a list of %" IVdf, (IV)av_count(list))
                              : newSVpv(lxp_describe(aTHX_ item), 0));
  SV* wanted = sv_2mortal(depth < w->rank ? newSVpvf("a list of %" IVdf, (IV)w->shape[depth])
                                          : newSVpvs("a number"));
  lxp_refuse(aTHX_ LX_INVALID_ARGUMENT, "the lists are ragged: %s is %s, but must be %s",
             name_at(aTHX_ w, depth), SvPVX(given), SvPVX(wanted));
}

static void visit_number(pTHX_ walk* w, SV* item) {
  if (lxp_find_list(item)) refuse_ragged(aTHX_ w, w->rank, item);
  item = lxp_numify(aTHX_ item);
  lx_value number = lx_none();
  if (!lxp_read_number(aTHX_ item, &number)) {
    lxp_refuse_value(aTHX_ name_at(aTHX_ w, w->rank), item, "a number");
  }
  w->visit(aTHX_ w, item, number);
}

static void visit_all(pTHX_ walk* w, SV* nested, lx_dim_t depth) {
  if (depth == w->rank) {
    visit_number(aTHX_ w, nested);
    return;
  }
  AV* list = lxp_find_list(nested);
  if (!list || (lx_dim_t)av_count(list) != w->shape[depth]) refuse_ragged(aTHX_ w, depth, nested);
  ENTER;
  SAVETMPS;
  for (lx_dim_t i = 0; i < w->shape[depth]; ++i) {
    w->index[depth] = i;
    visit_all(aTHX_ w, lxp_item(aTHX_ list, i), depth + 1);
    FREETMPS;
    PERL_ASYNC_CHECK();
  }
  LEAVE;
}

static void widen_dtype(pTHX_ walk* w, SV* item, lx_value number) {
  PERL_UNUSED_CONTEXT;
  PERL_UNUSED_ARG(item);
  if (number.kind == LX_KIND_FLOAT || w->dtype == LX_FLOAT64) {
    w->dtype = LX_FLOAT64;
  } else if (number.kind == LX_KIND_UINT || w->dtype == LX_UINT64) {
    w->dtype = LX_UINT64;
  } else {
    w->dtype = number.kind == LX_KIND_INT || w->dtype == LX_INT64 ? LX_INT64 : LX_BOOL;
  }
}

static double real_of(lx_value number) {
  if (number.kind == LX_KIND_FLOAT) return number.as.real;
  return number.kind == LX_KIND_UINT ? (double)number.as.unsigned_integer
                                     : (double)number.as.integer;
}

static bool float64_rounds(lx_value number) {
  if (number.kind == LX_KIND_FLOAT) return false;
  const double real = real_of(number);
  if (number.kind != LX_KIND_UINT) return real == 0x1p63 || (int64_t)real != number.as.integer;
  return real == 0x1p64 || (uint64_t)real != number.as.unsigned_integer;
}

static bool integer_dtype_holds(const walk* w, lx_value number) {
  if (number.kind == LX_KIND_FLOAT) return number.as.real == 0;
  const bool is_signed = lxp_is_signed_integer[w->dtype];
  const uint64_t highest = UINT64_MAX >> (64 - 8 * w->item_bytes + is_signed);
  if (number.kind == LX_KIND_UINT || number.as.integer >= 0) {
    return number.as.unsigned_integer <= highest;
  }
  return is_signed && number.as.integer >= -(int64_t)highest - 1;
}

static _Noreturn void refuse_unfit(pTHX_ const walk* w, SV* item, lx_value number) {
  const char* name = name_at(aTHX_ w, w->rank);
  if (lxp_may_be_rounded(number, w->dtype)) lxp_refuse_rounded(aTHX_ name, number);
  const char* dtype = NULL;
  lxp_check(aTHX_ lx_dtype_describe(w->dtype, &dtype, NULL));
  lxp_refuse(aTHX_ LX_OVERFLOW, "%s is %s, which %s cannot hold", name, lxp_describe(aTHX_ item),
             dtype);
}

static void flush(pTHX_ walk* w) {
  lxp_check(aTHX_ lx_write(w->target, LX_ROW_MAJOR, w->written, w->buffered, w->buffer));
  w->written += w->buffered;
  w->buffered = 0;
}

static void store(pTHX_ walk* w, SV* item, lx_value number) {
  char* next = (char*)w->buffer + w->buffered * w->item_bytes;
  switch (w->dtype) {
    case LX_BOOL:
      *(bool*)next = real_of(number) != 0;
      break;
    case LX_FLOAT32:
      *(float*)next = (float)real_of(number);
      break;
    case LX_FLOAT64:
      if (w->chooses_dtype && float64_rounds(number)) {
        lxp_refuse(aTHX_ LX_OVERFLOW,
                   "%s is %s, which the float64 of its neighbours would round; give a dtype",
                   name_at(aTHX_ w, w->rank), lxp_describe(aTHX_ item));
      }
      *(double*)next = real_of(number);
      break;
    default: {
      if (!integer_dtype_holds(w, number)) refuse_unfit(aTHX_ w, item, number);
      const int64_t bits = number.kind == LX_KIND_FLOAT ? 0 : number.as.integer;
      memcpy(next, &bits, w->item_bytes); /* the library is little-endian */
    }
  }
  if (++w->buffered == sizeof w->buffer / sizeof w->buffer[0]) flush(aTHX_ w);
}

SV* lxp_from_nested(pTHX_ SV* nested, const char* name, lx_dtype dtype, lx_dtype if_empty) {
  nested = sv_mortalcopy_flags(nested, SV_GMAGIC | SV_NOSTEAL);
  walk w = {.name = name, .visit = widen_dtype, .dtype = dtype};
  w.chooses_dtype = dtype == LX_NO_DTYPE;
  measure(aTHX_ &w, nested);
  if (w.chooses_dtype) visit_all(aTHX_ &w, nested, 0);
  if (w.dtype == LX_NO_DTYPE) w.dtype = if_empty;
  /* C has no such type, so the library does that rounding. */
  const lx_dtype wanted = w.dtype;
  const bool is_narrow = lxp_is_narrow_float[wanted];
  if (is_narrow) w.dtype = LX_FLOAT64;

  lx_empty_options options = lx_empty_defaults();
  options.dtype = w.dtype;
  lx_array x = NULL;
  lxp_check(aTHX_ lx_empty(lx_dims_of(w.shape, w.rank), &options, &x));
  SV* object = lxp_new_object(aTHX_ x);
  lxp_check(aTHX_ lx_dtype_describe(w.dtype, NULL, &w.item_bytes));
  w.target = x;
  w.visit = store;
  visit_all(aTHX_ &w, nested, 0);
  flush(aTHX_ &w);
  if (!is_narrow) return object;

  lx_array rounded = NULL;
  lxp_check(aTHX_ lx_astype(x, wanted, NULL, &rounded));
  return lxp_new_object(aTHX_ rounded);
}

SV* lxp_array(SV* values, SV* dtype) {
  dTHX;
  dtype = lxp_settle(aTHX_ dtype);
  const lx_dtype wanted = SvOK(dtype) ? lxp_to_dtype(aTHX_ dtype, "dtype") : LX_NO_DTYPE;
  return lxp_from_nested(aTHX_ values, "values", wanted, LX_FLOAT64);
}
