/* The fixed part of the C ABI, as the private Perl package LongAxis::C.
 *
 * A status becomes an exception, and result parameters become return values. The typemaps are all
 * ours, since SWIG's take undef for 0 and a rounded float for an integer. They call perl/src.
 */
%module "LongAxis::C"

%begin %{
#undef PERL_NO_GET_CONTEXT /* SWIG's runtime does not pass the interpreter along */
%}

%{
#include "arguments.h"
#include "arrays.h"
#include "calls.h"
#include "entries.h"
#include "errors.h"
#include "inspection.h"
#include "lists.h"
#include "members.h"
#include "objects.h"
#include "scalars.h"
#include "text.h"

/* The stack may have moved since the wrapper began, so this does not use its pointer. */
static void put_result(pTHX_ SSize_t place, SV* value) {
  SV** sp = PL_stack_base + place - 1;
  EXTEND(sp, 1);
  PL_stack_base[place] = value;
}

#define GIVE(value) put_result(aTHX_ ax + argvi++, (value))
#define GIVE_NEW(value) GIVE(sv_2mortal(value))

/* The shared object is named after the distribution. */
XS_EXTERNAL(boot_LongAxis) { SWIG_init(aTHX_ cv); }
%}

/* ---- Arguments ---- */

%typemap(in) SV* "$1 = $input;"
%typemap(in) bool "$1 = SvTRUE($input);"
%typemap(in) lx_dim_t "$1 = lxp_to_int64(aTHX_ $input, \"$1_name\");"
%typemap(in) uint64_t "$1 = lxp_to_uint64(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_array "$1 = lxp_to_array(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_dims "$1 = lxp_to_dims(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_dtype "$1 = lxp_to_dtype(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_order "$1 = lxp_to_order(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_load_mode "$1 = lxp_to_load_mode(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_device "$1 = lxp_to_device(aTHX_ $input, \"$1_name\");"
%typemap(in) lx_device_kind "$1 = lxp_to_device(aTHX_ $input, \"$1_name\").kind;"
%typemap(in) const char* "$1 = (char*)lxp_to_utf8(aTHX_ $input, \"$1_name\");"
%typemap(in) const char* path "$1 = (char*)lxp_to_path(aTHX_ $input, \"path\");"
%typemap(freearg) const char* ""

%typemap(in) (const lx_argument* arguments, lx_dim_t count)
  "$1 = lxp_to_arguments(aTHX_ $input, &$2);"
%typemap(in) (const lx_member* members, lx_dim_t count)
  "$1 = lxp_to_members(aTHX_ $input, &$2);"
%typemap(in) lx_metadata "$1 = lxp_to_metadata(aTHX_ $input);"
%typemap(in) lx_missing "$1 = lxp_to_missing(aTHX_ $input);"

/* Options for which undef means not given. */
%define %optional(PARAMETER, CONVERSION, OTHERWISE)
%typemap(in) PARAMETER {
  SV* value = lxp_settle(aTHX_ $input);
  $1 = SvOK(value) ? CONVERSION : OTHERWISE;
}
%enddef

%optional(const char* member, (char*)lxp_to_utf8(aTHX_ value, "$1_name"), NULL)
%optional(lx_dims columns, lxp_to_dims(aTHX_ value, "$1_name"), lx_dims_of(NULL, LX_NONE))
%optional(lx_dim_t skip_lines, lxp_to_int64(aTHX_ value, "$1_name"), LX_NONE)
%optional(lx_presence, (SvTRUE(value) ? LX_PRESENT : LX_ABSENT), LX_DETECT)
%optional(lx_texts, lxp_to_texts(aTHX_ value, "$1_name"), lx_texts_of(NULL, LX_NONE))
%apply const char* member { const char* separator, const char* decimal };
%apply lx_dims columns { lx_dims chunks };

%typemap(in) void* stream "$1 = INT2PTR(void*, lxp_to_int64(aTHX_ $input, \"stream\"));"
%typemap(in) struct DLManagedTensor* tensor, struct DLManagedTensorVersioned* tensor
  "$1 = INT2PTR($1_ltype, lxp_to_uint64(aTHX_ $input, \"$1_name\"));"

/* ---- Results ---- */

%typemap(out) void, lx_status "(void)0;"
%typemap(out) SV* "GIVE($1);"
%typemap(out) bool "GIVE(boolSV($1));"
%typemap(out) lx_dim_t "GIVE_NEW(newSViv($1));"
%typemap(out) const char* "GIVE_NEW(newSVpv($1, 0));"

%define %result(PARAMETER, STATEMENT)
%typemap(in, numinputs=0) PARAMETER ($*1_ltype slot) "$1 = &slot;"
%typemap(argout) PARAMETER { STATEMENT; }
%enddef

%result(bool*, GIVE(boolSV(*$1)))
%result(lx_dim_t*, GIVE_NEW(newSViv(*$1)))
%result(const char**, GIVE_NEW(*$1 ? newSVpv(*$1, 0) : newSV(0)))
%result(lx_value*, GIVE(lxp_from_number(aTHX_ *$1)))
%result(lx_device*, GIVE(lxp_from_device(aTHX_ *$1)))
%result(lx_array* result, GIVE(lxp_new_object(aTHX_ *$1)))
%result(void** stream, GIVE_NEW(newSViv(PTR2IV(*$1))))
%result(struct DLManagedTensor**, GIVE_NEW(newSVuv(PTR2UV(*$1))))
%result(struct DLManagedTensorVersioned**, GIVE_NEW(newSVuv(PTR2UV(*$1))))

%typemap(in, numinputs=0) lx_dtype* (lx_dtype slot) "$1 = &slot;"
%typemap(argout) lx_dtype* {
  const char* name = NULL;
  lxp_check(aTHX_ lx_dtype_describe(*$1, &name, NULL));
  GIVE_NEW(newSVpv(name, 0));
}

/* The code and the flag, or nothing. */
%result(lx_missing*, if ($1->code.kind != LX_KIND_NONE) {
  GIVE(lxp_from_number(aTHX_ $1->code));
  GIVE(boolSV($1->logical));
})

/* One number for each axis of the call's first argument. */
%define %per_axis(NAME)
%typemap(in, numinputs=0) (lx_dim_t* NAME, lx_dim_t capacity) (lx_dim_t slots[LX_MAX_RANK]) {
  $1 = slots;
  $2 = LX_MAX_RANK;
}
%typemap(argout) (lx_dim_t* NAME, lx_dim_t capacity) {
  lx_dim_t rank = 0;
  lxp_check(aTHX_ lx_array_rank(arg1, &rank));
  for (lx_dim_t axis = 0; axis < rank; ++axis) GIVE_NEW(newSViv($1[axis]));
}
%enddef

%per_axis(shape)
%per_axis(strides)

%typemap(in, numinputs=0) lx_arrays* results (lx_arrays list) "$1 = &list;"
%typemap(argout) lx_arrays* results {
  for (lx_dim_t i = 0; i < $1->count; ++i) GIVE(lxp_new_object(aTHX_ $1->items[i]));
  lx_free_arrays(*$1);
}

%typemap(in, numinputs=0) (lx_member** members, lx_dim_t* count) (lx_member* list, lx_dim_t length) {
  $1 = &list;
  $2 = &length;
}
%typemap(argout) (lx_member** members, lx_dim_t* count) {
  for (const lx_member* member = *$1; member < *$1 + *$2; ++member) {
    GIVE_NEW(lxp_new_text(aTHX_ member->name));
    GIVE(lxp_new_object(aTHX_ member->array));
  }
  lx_free_members(*$1);
}

%typemap(in, numinputs=0) (lx_member_info** infos, lx_dim_t* count)
    (lx_member_info* list, lx_dim_t length) "$1 = &list; $2 = &length;"
%typemap(argout) (lx_member_info** infos, lx_dim_t* count) {
  for (lx_dim_t i = 0; i < *$2; ++i) GIVE(lxp_from_member_info(aTHX_ *$1 + i));
  lx_free_member_infos(*$1);
}

%typemap(in, numinputs=0) lx_texts* (lx_texts list) "$1 = &list;"
%typemap(argout) lx_texts* {
  for (lx_dim_t i = 0; i < $1->count; ++i) GIVE_NEW(lxp_new_text(aTHX_ $1->items[i]));
  lx_free_texts(*$1);
}

%typemap(in, numinputs=0) lx_metadata* (lx_metadata list) "$1 = &list;"
%typemap(argout) lx_metadata* {
  for (lx_dim_t i = 0; i < $1->count; ++i) {
    GIVE_NEW(lxp_new_text(aTHX_ $1->items[i].key));
    GIVE_NEW(lxp_new_text(aTHX_ $1->items[i].value));
  }
  lx_free_metadata(*$1);
}

/* ---- What is wrapped ---- */

%include "entries.h"

%exception {
  lxp_call call;
  lxp_begin(aTHX_ &call);
  for (int i = 0; i < items; ++i) call.in_characters |= SvUTF8(ST(i)) != 0;
  $action
  lxp_end(aTHX_ &call, result);
}
%noexception lx_version;

/* Perl has its own ways to do these, or entries.h has a checked form. */
%ignore lx_array_chunk_run;
%ignore lx_array_volatile;
%ignore lx_data;
%ignore lx_free_arrays;
%ignore lx_free_member_infos;
%ignore lx_free_members;
%ignore lx_free_metadata;
%ignore lx_free_texts;
%ignore lx_invoke;
%ignore lx_last_error;
%ignore lx_operator_count;
%ignore lx_operator_describe;
%ignore lx_progress;
%ignore lx_read;
%ignore lx_reclaim_memory;
%ignore lx_release;
%rename("$ignore", regextarget=1) "^lx_scope_";
%ignore lx_set;
%ignore lx_set_progress;
%ignore lx_array_stored;
%ignore lx_array_reads_stored;
%ignore lx_status_name;
%ignore lx_strided_view;
%ignore lx_wrap;
%ignore lx_write;
%ignore lx_argument;

/* The one path that may be undef. */
%typemap(in) const char* directory
  "$1 = SvOK($input) ? (char*)lxp_to_path(aTHX_ $input, \"the directory\") : NULL;"
lx_status lx_set_spill_directory(const char* directory);
%ignore lx_set_spill_directory;

#define LX_API
#define LX_CHECKED
%include "longaxis.h"
%optional(lx_dtype, lxp_to_dtype(aTHX_ value, "$1_name"), LX_NO_DTYPE)
%include "flat_files.i"
