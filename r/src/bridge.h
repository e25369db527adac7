// What the typemaps and the routines share. An R error skips destructors, so nothing on the stack
// has one: temporary memory comes from R_alloc(), and temporary arrays from scoped().
#pragma once

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>
#include <longaxis.h>

#include <initializer_list>

namespace longaxis {

/// Borrows a lambda for the length of a call.
template <class Signature>
class FunctionRef;

template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Function>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(erased))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

// ---- calls.cpp ----

SEXP package_namespace();

/// Calls a function of the package. The arguments are protected by the caller.
SEXP call_r(const char* name, std::initializer_list<SEXP> arguments);

/// Signals a longaxis_error.
[[noreturn, gnu::format(printf, 2, 3)]] void fail(lx_status status, const char* format, ...);

/// For calls that are quick and allocate nothing.
void check(lx_status status);

/// For all others: frees dropped arrays if it is time, heeds interrupts and reports progress.
lx_status try_to_run(FunctionRef<lx_status()> action);
inline void run(FunctionRef<lx_status()> action) { check(try_to_run(action)); }

/// Frees the arrays that R has dropped.
void collect();

/// R sees an array as one pointer, so its own heap gives it no reason to collect.
void collect_if_due();

/// For what R does not expect to allocate, such as giving one element: it collects nothing, and
/// runs no R code unless it fails.
void without_collecting(FunctionRef<void()> work);

void show_progress(const char* name, double fraction, double elapsed_seconds);
void hide_progress();

/// Runs `last` however `work` ends.
void with_cleanup(FunctionRef<void()> work, FunctionRef<void()> last);

// ---- vectors.cpp ----

/// Makes R the owner of a handle to new storage, with the missing-value code that it carries.
SEXP from_array(lx_array handle);

/// Borrows a handle.
lx_array to_array(SEXP x, const char* name);

// ---- members.cpp ----

/// From a named character vector, or NULL for none given.
lx_metadata to_metadata(SEXP texts);

/// From a character vector, or NULL for none given.
lx_texts to_texts(SEXP texts, const char* name);

/// These free what a call gave.
SEXP from_metadata(lx_metadata metadata);
SEXP from_texts(lx_texts texts);
SEXP from_members(lx_member* members, lx_dim_t count);
/// A list of the columns that lx_members() has.
SEXP from_member_infos(lx_member_info* infos, lx_dim_t count);

// ---- values.cpp ----

/// From here on, a double may be another number rounded.
constexpr lx_dim_t exact_limit = lx_dim_t{1} << 53;

/// One number for each axis.
struct Dims {
  Dims() = default;
  Dims(lx_dims dims);
  Dims(std::initializer_list<lx_dim_t> numbers);
  static Dims filled(lx_dim_t count, lx_dim_t number);

  operator lx_dims() const { return {items, count}; }
  lx_dim_t& operator[](lx_dim_t axis) { return items[axis]; }
  lx_dim_t operator[](lx_dim_t axis) const { return items[axis]; }
  lx_dim_t* begin() { return items; }
  lx_dim_t* end() { return items + count; }
  const lx_dim_t* begin() const { return items; }
  const lx_dim_t* end() const { return items + count; }
  bool operator==(const Dims& other) const;
  void push_back(lx_dim_t number) { items[count++] = number; }
  lx_dim_t product() const;

  lx_dim_t items[LX_MAX_RANK] = {};
  lx_dim_t count = 0;
};

template <class T>
T* temporary(R_xlen_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle, which is a pointer
  return reinterpret_cast<T*>(R_alloc(count, sizeof(T)));
}

bool is_whole(double number);

/// Whether it is an integer or double vector that has no class.
bool is_plain_number(SEXP value);

/// Of an integer or double vector.
double number_at(SEXP value, R_xlen_t place);

/// The element of a named list, or NULL.
SEXP field(SEXP list, const char* name);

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

}  // namespace longaxis
