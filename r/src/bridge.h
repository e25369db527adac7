// What the typemaps and the routines share. An R error skips destructors, so nothing here has one:
// temporary memory comes from R_alloc().
#pragma once

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>
#include <longaxis.h>

namespace longaxis {

// ---- calls.cpp ----

SEXP package_namespace();

/// Evaluates a call in the package's namespace.
SEXP evaluate(SEXP call);

/// Signals a longaxis_error.
[[noreturn, gnu::format(printf, 2, 3)]] void fail(lx_status status, const char* format, ...);

/// For calls that are quick and allocate nothing.
void check(lx_status status);

/// For all others: frees dropped arrays if it is time, heeds interrupts and reports progress.
void run(lx_status (*action)(void*), void* context);

template <class Action>
void run(Action action) {
  run([](void* context) { return (*static_cast<Action*>(context))(); }, &action);
}

// ---- handles.cpp ----

/// Makes R the owner of a handle.
SEXP from_array(lx_array handle);

/// Borrows a handle, first reopening the file of an array that was deserialized.
lx_array to_array(SEXP x, const char* name);

// ---- members.cpp ----

/// From a named character vector, or NULL for none given.
lx_metadata to_metadata(SEXP texts);

/// Frees what a call gave.
SEXP from_metadata(lx_metadata metadata);

// ---- values.cpp ----

template <class T>
T* temporary(R_xlen_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle, which is a pointer
  return reinterpret_cast<T*>(R_alloc(count, sizeof(T)));
}

bool to_flag(SEXP value, const char* name);
lx_dim_t to_dim(SEXP value, const char* name);
lx_dims to_dims(SEXP value, const char* name);
int32_t to_enum(SEXP value, const char* name);
lx_device to_device(SEXP value, const char* name);
lx_value to_value(SEXP value, const char* name);

/// In the system's encoding, which paths have. NULL stays NULL.
const char* to_native_text(SEXP value, const char* name);
const char* to_utf8_text(SEXP value, const char* name);

SEXP from_dim(lx_dim_t value, const char* name);
SEXP from_dims(lx_dims dims, const char* name);

/// Room for one number per axis. The library leaves the rest as it was.
struct PerAxis {
  PerAxis();
  lx_dims written() const;

  lx_dim_t items[LX_MAX_RANK];
};

}  // namespace longaxis
