// What the typemaps of java.i are made of. Nothing here throws a C++ exception or holds on to a
// class, so each class loader can have its own copy, and be unloaded.
#pragma once

#include <jni.h>
#include <longaxis.h>

#include <type_traits>

namespace lx::java {

/// The elements of a Java array, for the length of a call. Changes stay here unless committed.
template <class T>
class Elements {
 public:
  Elements() = default;
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() { release(JNI_ABORT); }

  /// False, with an exception pending, if the JVM has no memory. A null array gives null data.
  bool borrow(JNIEnv* env, jarray array) {
    env_ = env;
    array_ = array;
    if (!array) return true;
    if constexpr (std::is_same_v<T, jlong>) {
      data_ = env->GetLongArrayElements(static_cast<jlongArray>(array), nullptr);
    } else {
      data_ = env->GetByteArrayElements(static_cast<jbyteArray>(array), nullptr);
    }
    return data_ != nullptr;
  }

  void commit() { release(0); }
  T* data() const { return data_; }
  lx_dim_t size() const { return env_->GetArrayLength(array_); }

 private:
  void release(jint mode) {
    if (!data_) return;
    if constexpr (std::is_same_v<T, jlong>) {
      env_->ReleaseLongArrayElements(static_cast<jlongArray>(array_), data_, mode);
    } else {
      env_->ReleaseByteArrayElements(static_cast<jbyteArray>(array_), data_, mode);
    }
    data_ = nullptr;
  }

  JNIEnv* env_ = nullptr;
  jarray array_ = nullptr;
  T* data_ = nullptr;
};

// Java lays out a list of structs in a long[]: their number, the structs, and then what they point
// to, with each pointer given as an index into that long[]. These turn the indices into addresses.
lx_argument* link_arguments(jlong* words);
lx_member* link_members(jlong* words);

/// Text crosses as bytes, because JNI's strings are not quite UTF-8.
jbyteArray to_bytes(JNIEnv* env, const char* text);

/// Throws the exception for a status, unless a listener's is on its way already.
void raise(JNIEnv* env, jclass bridge, lx_status status);

/// While it lives, this thread's calls report to Java, which may cancel them.
class Reporting {
 public:
  Reporting(JNIEnv* env, jclass bridge);
  Reporting(const Reporting&) = delete;
  Reporting& operator=(const Reporting&) = delete;
  ~Reporting();

 private:
  static bool report(void* context, const char* name, double fraction);

  JNIEnv* env_;
  jclass bridge_;
  lx_progress_callback earlier_ = nullptr;
  void* earlier_context_ = nullptr;
};

/// An lx_deleter whose context is a global reference to a Runnable, which it runs and lets go.
void run_and_release(void* runnable);

}  // namespace lx::java
