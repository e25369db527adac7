// The R package's native routines. Only SWIG's C++ is kept, and every type has our own typemap,
// since the stock ones cut integers to 32 bits.
%module longaxis

%begin %{
#include "routines.h"

// These two let SWIG's runtime, which no routine uses, compile with every R. R 4.6 dropped the
// first, and from R 4.4 a message that is no literal fails -Werror=format-security.
#undef SET_S4_OBJECT
#define SET_S4_OBJECT(object) static_cast<void>(object)
static void (*const swig_error)(const char*, ...) = Rf_error;
#define Rf_error swig_error
%}

typedef int int32_t;
#define __attribute__(attribute)

// ---- Arguments ----

%typemap(in) bool "$1 = longaxis::to_flag($input, \"$1_name\");"
%typemap(in) lx_dim_t "$1 = longaxis::to_dim($input, \"$1_name\");"
%typemap(in) lx_dims "$1 = longaxis::to_dims($input, \"$1_name\");"
%typemap(in) lx_array "$1 = longaxis::to_array($input, \"$1_name\");"
%typemap(in) lx_device "$1 = longaxis::to_device($input, \"$1_name\");"
%typemap(in) lx_metadata "$1 = longaxis::to_metadata($input);"
%typemap(in) lx_dtype, lx_order, lx_load_mode, lx_device_kind, lx_presence
  "$1 = longaxis::to_enum($input, \"$1_name\");"
%typemap(in) const char* path "$1 = const_cast<char*>(longaxis::to_native_text($input, \"path\"));"
%typemap(in) const char* "$1 = const_cast<char*>(longaxis::to_utf8_text($input, \"$1_name\"));"
%typemap(freearg) const char* ""

// Options for which NULL means not given.
%typemap(in) const char* member, const char* separator, const char* decimal {
  $1 = Rf_isNull($input) ? nullptr : const_cast<char*>(longaxis::to_utf8_text($input, "$1_name"));
}
%typemap(in) lx_dims columns, lx_dims chunks {
  $1 = Rf_isNull($input) ? lx_dims_of(nullptr, LX_NONE) : longaxis::to_dims($input, "$1_name");
}
%typemap(in) lx_dim_t skip_lines {
  $1 = Rf_isNull($input) ? LX_NONE : longaxis::to_dim($input, "$1_name");
}
%typemap(in) lx_texts "$1 = longaxis::to_texts($input, \"$1_name\");"

// ---- Results ----

%define %result(PARAMETER, TYPE, CONVERSION)
%typemap(in, numinputs=0) PARAMETER (TYPE value) "$1 = const_cast<$1_ltype>(&value);"
%typemap(argout) PARAMETER { $result = CONVERSION; }
%typemap(freearg) PARAMETER ""
%enddef

%result(lx_array*, lx_array, longaxis::from_array(*$1))
%result(lx_dim_t*, lx_dim_t, longaxis::from_dim(*$1, "$1_name"))
%result(lx_metadata*, lx_metadata, longaxis::from_metadata(*$1))
%result(lx_texts*, lx_texts, longaxis::from_texts(*$1))
%result(bool*, bool, Rf_ScalarLogical(*$1))
%result(void**, void*, R_MakeExternalPtr(*$1, R_NilValue, R_NilValue))
%result(const char**, const char*, *$1 ? Rf_mkString(*$1) : R_NilValue)

%define %listed(ITEM, NAME, CONVERSION)
%typemap(in, numinputs=0) (ITEM** NAME, lx_dim_t* count) (ITEM* list, lx_dim_t length)
  "$1 = &list; $2 = &length;"
%typemap(argout) (ITEM** NAME, lx_dim_t* count) { $result = CONVERSION(*$1, *$2); }
%enddef

%listed(lx_member, members, longaxis::from_members)
%listed(lx_member_info, infos, longaxis::from_member_infos)

%typemap(in, numinputs=0) lx_device* (lx_device value) "$1 = &value;"
%typemap(argout) lx_device* {
  const lx_dim_t parts[] = {$1->kind, $1->index};
  $result = longaxis::from_dims({parts, 2}, "device");
}

%typemap(in, numinputs=0) (lx_dim_t* strides, lx_dim_t capacity) (longaxis::Dims numbers)
  "$1 = numbers.items; $2 = LX_MAX_RANK;"
%typemap(argout) (lx_dim_t* strides, lx_dim_t capacity) {
  longaxis::check(lx_array_rank(arg1, &numbers$argnum.count));
  $result = longaxis::from_dims(numbers$argnum, "$1_name");
}

%typemap(out) bool "$result = Rf_ScalarLogical($1);"
%typemap(out) lx_status "longaxis::check($1);"
%typemap(out) const char* "$result = Rf_mkString($1);"

// ---- What is wrapped ----

%rename("$ignore") "";

%define %quick(NAME)
%rename("%s") NAME;
%enddef

// These may take long, or need memory.
%define %watched(NAME)
%rename("%s") NAME;
%exception NAME { longaxis::run([&] { $action return result; }); }
%enddef

%quick(lx_version)
%quick(lx_simd_target)
%quick(lx_threads)
%quick(lx_set_threads)
%quick(lx_live_bytes)
%quick(lx_spilled_bytes)
%quick(lx_memory_limit)
%quick(lx_set_memory_limit)
%quick(lx_spill_directory)
%quick(lx_set_spill_directory)
%quick(lx_recording)
%quick(lx_set_recording)
%quick(lx_array_tracked)
%quick(lx_device_count)
%quick(lx_synchronize)
%quick(lx_device_stream)
%quick(lx_array_device)
%quick(lx_array_read_only)
%quick(lx_array_strides)
%quick(lx_array_text)
%quick(lx_decoded_chunks)
%watched(flat_load)
%watched(flat_load_all)
%watched(flat_members)
%watched(flat_load_labels)
%watched(flat_load_raw)
%watched(lx_load_metadata)
%watched(flat_save)
%watched(lx_flush)

#pragma SWIG nowarn=312  // the union of lx_value, which is not wrapped
%import "longaxis_types.h"
%include "longaxis.h"
%include "flat_files.i"

%rename("%s") "";
%include "routines.h"
