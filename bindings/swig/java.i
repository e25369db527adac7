// The JNI layer: the package-private class org.longaxis.CApi. A function returns its result
// parameter, and throws for a status other than LX_OK. Operators all go through invoke or
// invoke_list.
%module CApi

%{
#include <bit>

#include "java_glue.h"

using namespace lx::java;
%}

%pragma(java) moduleclassmodifiers = "final class"
%pragma(java) jniclassclassmodifiers = "final class"
%pragma(java) jniclasscode = %{
  static {
    NativeLibrary.load();
  }

  private static void raise(int status, byte[] message) {
    throw LongaxisException.of(status, CStrings.decode(message));
  }

  private static void report(byte[] operation, double fraction) {
    Progress.report(CStrings.decode(operation), fraction);
  }
%}

// ---- How each type crosses ----

// C_TYPE is JAVA to callers, becomes RAW through TO_RAW, and arrives as JNI.
%define %crossing(C_TYPE, JAVA, TO_RAW, RAW, JNI)
%typemap(jstype) C_TYPE JAVA
%typemap(javain) C_TYPE TO_RAW
%typemap(jtype) C_TYPE RAW
%typemap(jni) C_TYPE JNI
%enddef

// Anything of 64 bits is a long, bit for bit. SWIG's own int64_t is not always that wide.
%define %word(C_TYPE)
%crossing(C_TYPE, "long", "$javainput", "long", "jlong")
%typemap(in) C_TYPE "$1 = std::bit_cast<$1_ltype>($input);"
%typemap(out) C_TYPE "$result = std::bit_cast<jlong>($1);"
%typemap(javaout) C_TYPE { return $jnicall; }
%enddef
%word(lx_dim_t)
%word(uint64_t)
%word(lx_array)
%word(lx_device)
%word(void*)
%word(lx_member*)
%word(lx_member_info*)
%word(DLManagedTensor*)
%word(DLManagedTensorVersioned*)

%define %enumeration(C_TYPE, JAVA)
%crossing(C_TYPE, JAVA, "$javainput.ordinal()", "int", "jint")
%typemap(in) C_TYPE "$1 = $input;"
%enddef
%enumeration(lx_dtype, "DType")
%enumeration(lx_order, "Order")
%enumeration(lx_load_mode, "LoadMode")
%enumeration(lx_device_kind, "Device.Kind")

// Without the fence, the Cleaner could release an array whose handle is still on its way in.
%typemap(jstype) lx_array x "NDArray"
%typemap(javain, post = "      java.lang.ref.Reference.reachabilityFence($javainput);")
    lx_array x "$javainput.handle()"

%define %elements(C_TYPE, ELEMENT, PREPARATION)
%typemap(in) C_TYPE (Elements<ELEMENT> elements) {
  if (!elements.reserve(jenv, $input)) {
    SWIG_JavaThrowException(jenv, SWIG_JavaOutOfMemoryError, "no native memory for an argument");
    return $null;
  }
  PREPARATION;
}
%typemap(freearg) C_TYPE ""
%enddef

%define %longs(C_TYPE, ASSIGNMENTS)
%crossing(C_TYPE, "long[]", "$javainput", "long[]", "jlongArray")
%elements(C_TYPE, jlong, elements.copy_from(jenv, $input); ASSIGNMENTS)
%enddef
%longs(lx_dims, $1 = lx_dims_of(elements.data(), elements.size()))
%longs(const lx_dim_t* strides, $1 = elements.data())
%longs(lx_value, $1 = link_arguments(elements.data())->value)
%longs((const lx_argument* arguments, lx_dim_t count),
       $1 = link_arguments(elements.data()); $2 = elements.data()[0])
%longs((const lx_member* members, lx_dim_t count),
       $1 = link_members(elements.data()); $2 = elements.data()[0])
%longs(lx_missing, $1 = *reinterpret_cast<lx_missing*>(elements.data()))
%longs(lx_metadata, $1 = link_metadata(elements.data()))
%longs(lx_texts, $1 = link_texts(elements.data()))
%typemap(out) lx_dims "$result = to_longs(jenv, $1);"
%typemap(javaout) lx_dims { return $jnicall; }

%crossing(const char*, "String", "CStrings.encode($javainput)", "byte[]", "jbyteArray")
%elements(const char*, jbyte,
          elements.copy_from(jenv, $input); $1 = reinterpret_cast<char*>(elements.data()))
%typemap(out) const char* "$result = to_bytes(jenv, $1);"
%typemap(javaout) const char* { return CStrings.decode($jnicall); }
%typemap(jstype) const char* path "java.nio.file.Path"

// Options for which null means not given.
%typemap(javain) const char* member, const char* separator, const char* decimal
    "$javainput == null ? null : CStrings.encode($javainput)"
%longs(lx_dims columns, $1 = lx_dims_of(elements.data(), $input ? elements.size() : LX_NONE))
%apply lx_dims columns { lx_dims chunks };
%crossing(lx_presence, "Boolean", "$javainput == null ? 0 : $javainput ? 2 : 1", "int", "jint")
%typemap(in) lx_presence "$1 = $input;"

// An operator is named by the address that operator_name gave.
%crossing(const char* known_name, "long", "$javainput", "long", "jlong")
%typemap(in) const char* known_name "$1 = std::bit_cast<char*>($input);"

%crossing((lx_deleter deleter, void* context), "Runnable", "$javainput", "Runnable", "jobject")
%typemap(in) (lx_deleter deleter, void* context) {
  $1 = run_and_release;
  $2 = jenv->NewGlobalRef($input);
  if (!$2) {
    SWIG_JavaThrowException(jenv, SWIG_JavaOutOfMemoryError, "no JNI reference is left");
    return $null;
  }
}
%exception lx_wrap {
  $action
  if (result != LX_OK) jenv->DeleteGlobalRef(static_cast<jobject>(arg8));
}

// ---- Results ----

%typemap(out) lx_status {
  if ($1 != LX_OK) {
    raise(jenv, jcls, $1);
    return $null;
  }
}

%define %returned(C_TYPE, CONVERSION)
%typemap(in, numinputs = 0) C_TYPE ($*1_ltype place = {}) "$1 = &place;"
%typemap(argout) C_TYPE { $result = CONVERSION; }
%enddef
%returned(lx_dim_t*, *$1)
%returned(lx_dtype*, *$1)
%returned(bool*, *$1)
%returned(lx_array*, std::bit_cast<jlong>(*$1))
%returned(lx_device*, std::bit_cast<jlong>(*$1))
%returned(void**, std::bit_cast<jlong>(*$1))
%returned(lx_member**, std::bit_cast<jlong>(*$1))
%returned(DLManagedTensor**, std::bit_cast<jlong>(*$1))
%returned(DLManagedTensorVersioned**, std::bit_cast<jlong>(*$1))
%returned(lx_arrays*, to_handles(jenv, *$1))
%returned(lx_metadata*, to_texts(jenv, *$1))
%returned(const char**, jenv->ExceptionCheck() || !*$1 ? nullptr : to_bytes(jenv, *$1))
%typemap(argout) const lx_dim_t* strides "" // an input, which may be null

// A second result, or one of several words, is written into a long[] of the caller's.
%define %filled(C_TYPE, ASSIGNMENTS)
%crossing(C_TYPE, "long[]", "$javainput", "long[]", "jlongArray")
%elements(C_TYPE, jlong, ASSIGNMENTS)
%typemap(argout) C_TYPE "elements$argnum.copy_to(jenv, $input);"
%enddef
%filled(lx_value*, $1 = reinterpret_cast<lx_value*>(elements.data()))
%filled(lx_missing*, $1 = reinterpret_cast<lx_missing*>(elements.data()))
%filled(lx_dim_t* total_bytes, $1 = elements.data())
%filled(lx_dim_t* free_bytes, $1 = elements.data())
%filled((lx_dim_t* shape, lx_dim_t capacity), $1 = elements.data(); $2 = elements.size())
%filled((lx_dim_t* strides, lx_dim_t capacity), $1 = elements.data(); $2 = elements.size())
%filled((lx_array* results, lx_dim_t capacity),
        $1 = reinterpret_cast<lx_array*>(elements.data()); $2 = elements.size())

// The list is the result, and its length goes into a long[1].
%define %listed(ITEM, NAME)
%crossing((ITEM** NAME, lx_dim_t* count), "long[]", "$javainput", "long[]", "jlongArray")
%typemap(in) (ITEM** NAME, lx_dim_t* count) (ITEM* list = nullptr, jlong length = 0)
    "$1 = &list; $2 = &length;"
%typemap(argout) (ITEM** NAME, lx_dim_t* count) {
  jenv->SetLongArrayRegion($input, 0, 1, $2);
  $result = std::bit_cast<jlong>(*$1);
}
%enddef
%listed(lx_member, members)
%listed(lx_member_info, infos)
%crossing(lx_texts*, "long[]", "$javainput", "long[]", "jlongArray")
%typemap(in) lx_texts* (lx_texts list = {}) "$1 = &list;"
%typemap(argout) lx_texts* {
  jenv->SetLongArrayRegion($input, 0, 1, &$1->count);
  $result = std::bit_cast<jlong>($1->items);
}

// ---- The functions ----

%ignore "";

%define %function(NAME, JAVA, RAW, JNI, BODY)
%rename("%s") NAME;
%crossing(lx_status NAME, JAVA, "", RAW, JNI)
%typemap(javaout) lx_status NAME { BODY; }
%enddef
%define %gives_nothing(NAME) %function(NAME, "void", "void", "void", $jnicall) %enddef
%define %gives_long(NAME) %function(NAME, "long", "long", "jlong", return $jnicall) %enddef
%define %gives_int(NAME) %function(NAME, "int", "int", "jint", return $jnicall) %enddef
%define %gives_boolean(NAME) %function(NAME, "boolean", "boolean", "jboolean", return $jnicall) %enddef
%define %gives_text(NAME)
%function(NAME, "String", "byte[]", "jbyteArray", return CStrings.decode($jnicall))
%enddef

%rename("%s") lx_version;
%gives_text(lx_simd_target)
%gives_long(lx_threads)
%gives_nothing(lx_set_threads)
%gives_long(lx_live_bytes)
%gives_long(lx_spilled_bytes)
%gives_nothing(lx_reclaim_memory)
%gives_long(lx_memory_limit)
%gives_nothing(lx_set_memory_limit)
%function(lx_spill_directory, "java.nio.file.Path", "byte[]", "jbyteArray",
          return CStrings.decodePath($jnicall))
%gives_nothing(lx_set_spill_directory)
%gives_nothing(lx_seed)

%gives_long(lx_device_count)
%gives_text(lx_device_describe)
%gives_nothing(lx_synchronize)
%gives_long(lx_device_stream)

%gives_nothing(lx_release)
%gives_int(lx_array_dtype)
%gives_long(lx_array_device)
%gives_boolean(lx_array_read_only)
%gives_boolean(lx_array_tracked)
%gives_long(lx_array_rank)
%gives_long(lx_array_size)
%gives_nothing(lx_array_shape)
%gives_nothing(lx_array_strides)
%gives_nothing(lx_get)
%gives_nothing(lx_set)
%gives_nothing(lx_read)
%gives_nothing(lx_write)
%gives_text(lx_array_text)
%gives_nothing(lx_array_missing)
%gives_long(lx_with_missing)

%gives_long(lx_data)
%gives_long(lx_wrap)
%gives_long(lx_to_dlpack)
%gives_long(lx_to_dlpack_legacy)
%gives_long(lx_from_dlpack)
%gives_long(lx_from_dlpack_legacy)

%gives_long(flat_load)
%gives_long(flat_load_all)
%rename("%s") lx_free_members;
%gives_long(flat_members)
%rename("%s") lx_free_member_infos;
%gives_long(flat_load_labels)
%gives_long(lx_decoded_chunks)
%gives_long(flat_load_raw)
%function(lx_load_metadata, "byte[]", "byte[]", "jbyteArray", return $jnicall)
%gives_nothing(flat_save)
%gives_nothing(flat_save_all)
%gives_long(flat_create_file)
%gives_nothing(lx_flush)

%rename("%s") lx_operator_count;
%gives_nothing(invoke)
%function(invoke_list, "long[]", "long[]", "jlongArray", return $jnicall)

%define %cancellable(NAME)
%exception NAME {
  const Reporting reporting(jenv, jcls);
  $action
}
%enddef
%cancellable(invoke)
%cancellable(invoke_list)
%cancellable(lx_read)
%cancellable(lx_write)
%cancellable(flat_load)
%cancellable(flat_load_all)
%cancellable(flat_members)
%cancellable(flat_load_labels)
%cancellable(flat_load_raw)
%cancellable(lx_load_metadata)
%cancellable(flat_save)
%cancellable(flat_save_all)
%cancellable(flat_create_file)
%cancellable(lx_flush)
%cancellable(lx_synchronize)

// SWIG cannot ignore an enum that has no name, and would make a public interface for it.
#define enum enum unwrapped
#define LX_API
#define LX_CHECKED
typedef int lx_status;
typedef struct lx_array_handle* lx_array;

// Declared ahead of the header, for the typemaps that another parameter name brings: a release takes
// a bare handle, since the array may be gone by then.
lx_status lx_release(lx_array handle);
%ignore lx_release;
%warnfilter(SWIGWARN_PARSE_REDUNDANT) lx_release;

%include <longaxis.h>
%typemap(javain) lx_dtype "$javainput == null ? -1 : $javainput.ordinal()"
%include "flat_files.i"

%rename("%s") operator_name;
%rename("%s") operator_signature;
%rename("%s") result_count;
%rename("%s") seed_name;
%rename("%s") text_at;
%rename("%s") member_name;
%rename("%s") member_array;
%rename("%s") info_name;
%rename("%s") info_refusal;
%rename("%s") info_dtype;
%rename("%s") info_shape;
%rename("%s") info_chunks;
%rename("%s") info_missing;
%rename("%s") label_at;
%rename("%s") free_labels;
%rename("%s") buffer_address;
%rename("%s") open_lapack_plugin;
%typemap(in, numinputs = 0) JNIEnv* "$1 = jenv;"
%inline %{
static lx_status invoke(const char* known_name, const lx_argument* arguments, lx_dim_t count,
                        bool records, lx_array* results, lx_dim_t capacity) {
  const Recording recording(records);
  return lx_invoke(known_name, arguments, count, results, capacity);
}
static lx_status invoke_list(const char* known_name, const lx_argument* arguments, lx_dim_t count,
                             bool records, lx_arrays* list) {
  const Recording recording(records);
  return lx_invoke_list(known_name, arguments, count, list);
}
static void* operator_name(lx_dim_t i) {
  const char* name = "";
  cannot_fail(lx_operator_describe(i, &name, nullptr, nullptr, nullptr));
  return const_cast<char*>(name);
}
static const char* operator_signature(lx_dim_t i) {
  const char* signature = "";
  cannot_fail(lx_operator_describe(i, nullptr, &signature, nullptr, nullptr));
  return signature;
}
static lx_dim_t result_count(lx_dim_t i) {
  lx_dim_t count = 0;
  cannot_fail(lx_operator_describe(i, nullptr, nullptr, nullptr, &count));
  return count;
}
static void* seed_name() { return const_cast<char*>("seed"); }
static const char* text_at(void* address) { return static_cast<char*>(address); }
static const char* member_name(lx_member* members, lx_dim_t i) { return members[i].name; }
static lx_array member_array(lx_member* members, lx_dim_t i) { return members[i].array; }
static const char* info_name(lx_member_info* infos, lx_dim_t i) { return infos[i].name; }
static const char* info_refusal(lx_member_info* infos, lx_dim_t i) { return infos[i].refusal; }
static int info_dtype(lx_member_info* infos, lx_dim_t i) { return infos[i].dtype; }
static lx_dims info_shape(lx_member_info* infos, lx_dim_t i) { return infos[i].shape; }
static lx_dims info_chunks(lx_member_info* infos, lx_dim_t i) { return infos[i].chunks; }
static void info_missing(lx_member_info* infos, lx_dim_t i, lx_missing* missing) {
  *missing = infos[i].missing;
}
static const char* label_at(void* items, lx_dim_t i) { return static_cast<char**>(items)[i]; }
static void free_labels(void* items, lx_dim_t count) {
  lx_free_texts(lx_texts_of(static_cast<char**>(items), count));
}
static void* buffer_address(JNIEnv* env, jobject buffer) {
  return env->GetDirectBufferAddress(buffer);
}
// By using it. If it does not open, each later use will say so.
static void open_lapack_plugin() {
  const lx_dim_t shape[] = {1, 1};
  lx_array one = nullptr, determinant = nullptr;
  if (lx_ones(lx_dims_of(shape, 2), nullptr, &one) != LX_OK) return;
  if (lx_det(one, nullptr, &determinant) == LX_OK) lx_release(determinant);
  lx_release(one);
}
%}
