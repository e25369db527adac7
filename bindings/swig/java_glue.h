// What the typemaps of java.i are made of. Nothing here throws a C++ exception or holds on to a
// class, so each class loader can have its own copy, and be unloaded.
#pragma once

#include <jni.h>
#include <longaxis.h>

#include <array>
#include <memory>
#include <new>

namespace lx::java {

/// A copy of a Java array, for the length of a call. A short one is on the stack, since JNI's own
/// copies are on the heap, and would be a fifth of a small call's cost.
template <class T>
class Elements {
 public:
  Elements() = default;
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;

  /// Makes room for the elements. False if there is no memory. A null array gives null data.
  bool reserve(JNIEnv* env, jarray array) {
    if (!array) return true;
    size_ = env->GetArrayLength(array);
    if (size_ > std::ssize(few_)) {
      many_.reset(new (std::nothrow) T[size_]);
      data_ = many_.get();
    } else {
      data_ = few_.data();
    }
    return data_ != nullptr;
  }

  void copy_from(JNIEnv* env, jbyteArray array) {
    if (array) env->GetByteArrayRegion(array, 0, size_, data_);
  }
  void copy_from(JNIEnv* env, jlongArray array) {
    if (array) env->GetLongArrayRegion(array, 0, size_, data_);
  }
  void copy_to(JNIEnv* env, jlongArray array) const {
    env->SetLongArrayRegion(array, 0, size_, data_);
  }

  T* data() const { return data_; }
  lx_dim_t size() const { return size_; }

 private:
  std::array<T, 512 / sizeof(T)> few_;
  std::unique_ptr<T[]> many_;
  T* data_ = nullptr;
  jsize size_ = 0;
};

// Java lays out a list of structs in a long[]: their number, the structs, and then what they point
// to, with each pointer given as an index into that long[]. These turn the indices into addresses.
lx_argument* link_arguments(jlong* words);
lx_member* link_members(jlong* words);
/// For these two, null words stand for none given.
lx_metadata link_metadata(jlong* words);
lx_texts link_texts(jlong* words);

/// Text crosses as bytes, because JNI's strings are not quite UTF-8.
jbyteArray to_bytes(JNIEnv* env, const char* text);

/// Null if there are none, as opposed to no axes.
jlongArray to_longs(JNIEnv* env, lx_dims dims);

/// Frees a list that a call gave, and its arrays too if Java cannot take them.
jlongArray to_handles(JNIEnv* env, lx_arrays list);

/// Frees metadata that a call gave, and gives its keys and values in turn, each with its null byte.
jbyteArray to_texts(JNIEnv* env, lx_metadata metadata);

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

/// For a call that fails only on arguments which are not passed here.
inline void cannot_fail(lx_status /*status*/) {}

/// Sets whether this thread records, while it lives. Java keeps that state itself and passes it to
/// each call, because a virtual thread may move to another native one in between.
class Recording {
 public:
  explicit Recording(bool on) {
    cannot_fail(lx_recording(&earlier_));
    cannot_fail(lx_set_recording(on));
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { cannot_fail(lx_set_recording(earlier_)); }

 private:
  bool earlier_ = true;
};

/// An lx_deleter whose context is a global reference to a Runnable, which it runs and lets go.
void run_and_release(void* runnable);

}  // namespace lx::java
