#include "java_glue.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

namespace lx::java {
namespace {

// Arguments.java and ArrayFiles.java count on these.
static_assert(sizeof(lx_argument) == 5 * sizeof(jlong) && offsetof(lx_value, as) == sizeof(jlong));
static_assert(sizeof(lx_subscript) == 4 * sizeof(jlong));
static_assert(sizeof(lx_member) == 2 * sizeof(jlong));
static_assert(sizeof(lx_metadata_entry) == 2 * sizeof(jlong));

template <class Struct>
std::span<Struct> structs_in(jlong* words) {
  return {reinterpret_cast<Struct*>(words + 1), static_cast<size_t>(words[0])};
}

template <class T>
void link(const T*& pointer, const jlong* words) {
  pointer = reinterpret_cast<const T*>(words + reinterpret_cast<intptr_t>(pointer));
}

void run(JNIEnv* env, jobject runnable) {
  // The last view may go while a cancelled call unwinds, with its exception pending.
  jthrowable pending = env->ExceptionOccurred();
  env->ExceptionClear();
  jclass type = env->GetObjectClass(runnable);
  if (jmethodID method = env->GetMethodID(type, "run", "()V"))
    env->CallVoidMethod(runnable, method);
  env->ExceptionClear();  // whoever dropped the view has no use for it
  env->DeleteLocalRef(type);
  env->DeleteGlobalRef(runnable);
  if (pending) env->Throw(pending);
}

JavaVM* the_vm = nullptr;

}  // namespace

lx_argument* link_arguments(jlong* words) {
  const auto arguments = structs_in<lx_argument>(words);
  for (lx_argument& argument : arguments) {
    lx_value& value = argument.value;
    if (value.kind == LX_KIND_ARRAYS) link(value.as.arrays.items, words);
    if (value.kind == LX_KIND_DIMS) link(value.as.dims.items, words);
    if (value.kind == LX_KIND_SUBSCRIPTS) link(value.as.subscripts.items, words);
  }
  return arguments.data();
}

lx_member* link_members(jlong* words) {
  const auto members = structs_in<lx_member>(words);
  for (lx_member& member : members) link(member.name, words);
  return members.data();
}

lx_metadata link_metadata(jlong* words) {
  if (!words) return {nullptr, LX_NONE};
  const auto entries = structs_in<lx_metadata_entry>(words);
  for (lx_metadata_entry& entry : entries) {
    link(entry.key, words);
    link(entry.value, words);
  }
  return {entries.data(), std::ssize(entries)};
}

lx_texts link_texts(jlong* words) {
  if (!words) return lx_texts_of(nullptr, LX_NONE);
  const auto texts = structs_in<const char*>(words);
  for (const char*& text : texts) link(text, words);
  return lx_texts_of(texts.data(), std::ssize(texts));
}

jbyteArray to_bytes(JNIEnv* env, const char* text) {
  const auto length = static_cast<jsize>(strnlen(text, INT32_MAX));
  jbyteArray bytes = env->NewByteArray(length);
  if (bytes) env->SetByteArrayRegion(bytes, 0, length, reinterpret_cast<const jbyte*>(text));
  return bytes;
}

jbyteArray to_texts(JNIEnv* env, lx_metadata metadata) {
  const std::span entries(metadata.items, metadata.count);
  // A header's limit keeps the total far below 2^31.
  const auto length = [](const char* text) { return static_cast<jsize>(std::strlen(text) + 1); };
  jsize total = 0;
  for (const auto& [key, value] : entries) total += length(key) + length(value);
  jbyteArray texts = env->ExceptionCheck() ? nullptr : env->NewByteArray(total);
  jsize filled = 0;
  for (const auto& [key, value] : texts ? entries : entries.first(0)) {
    for (const char* text : {key, value}) {
      env->SetByteArrayRegion(texts, filled, length(text), reinterpret_cast<const jbyte*>(text));
      filled += length(text);
    }
  }
  lx_free_metadata(metadata);
  return texts;
}

jlongArray to_longs(JNIEnv* env, lx_dims dims) {
  if (dims.count == LX_NONE) return nullptr;
  const auto rank = static_cast<jsize>(dims.count);
  jlongArray longs = env->NewLongArray(rank);
  if (longs) env->SetLongArrayRegion(longs, 0, rank, dims.items);
  return longs;
}

jlongArray to_handles(JNIEnv* env, lx_arrays list) {
  // The JVM refuses the longest length with an OutOfMemoryError.
  const auto length = static_cast<jsize>(std::min<lx_dim_t>(list.count, INT32_MAX));
  jlongArray handles = env->ExceptionCheck() ? nullptr : env->NewLongArray(length);
  if (handles) {
    env->SetLongArrayRegion(handles, 0, length, reinterpret_cast<const jlong*>(list.items));
  } else {
    for (lx_array handle : std::span(list.items, list.count)) lx_release(handle);
  }
  lx_free_arrays(list);
  return handles;
}

void raise(JNIEnv* env, jclass bridge, lx_status status) {
  if (env->ExceptionCheck()) return;
  jbyteArray message = to_bytes(env, lx_last_error());
  jmethodID method = message ? env->GetStaticMethodID(bridge, "raise", "(I[B)V") : nullptr;
  if (method) env->CallStaticVoidMethod(bridge, method, status, message);
}

Reporting::Reporting(JNIEnv* env, jclass bridge) : env_(env), bridge_(bridge) {
  cannot_fail(lx_progress(&earlier_, &earlier_context_));
  cannot_fail(lx_set_progress(report, this));
}

Reporting::~Reporting() { cannot_fail(lx_set_progress(earlier_, earlier_context_)); }

// Java cancels by throwing. The exception stays pending, and is what the caller gets.
bool Reporting::report(void* context, const char* name, double fraction) {
  const auto& self = *static_cast<Reporting*>(context);
  JNIEnv* env = self.env_;
  if (env->ExceptionCheck()) return true;
  jbyteArray bytes = to_bytes(env, name);
  jmethodID method = bytes ? env->GetStaticMethodID(self.bridge_, "report", "([BD)V") : nullptr;
  if (method) env->CallStaticVoidMethod(self.bridge_, method, bytes, fraction);
  const bool cancelled = env->ExceptionCheck();
  env->DeleteLocalRef(bytes);
  return cancelled;
}

void run_and_release(void* runnable) {
  void* env = nullptr;
  // A DLPack consumer may let go on a thread of its own.
  const bool foreign = the_vm->GetEnv(&env, JNI_VERSION_10) != JNI_OK;
  if (foreign && the_vm->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) return;
  run(static_cast<JNIEnv*>(env), static_cast<jobject>(runnable));
  if (foreign) the_vm->DetachCurrentThread();
}

}  // namespace lx::java

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  lx::java::the_vm = vm;
  return JNI_VERSION_10;
}
