// An array in R is an ALTREP vector of its true length and type. Its attributes are R's own: the
// class, names and, if every axis fits, dim and dimnames. An Array behind it has the rest.
//
// [holders] R code expects `[<-` to change one variable. So each Array that a user can reach counts
// as a holder of its storage, and `[<-` writes in place only if it has the only one. When R copies
// a value it duplicates the vector, which adds a holder and copies no element.
//
// [borrowing] R counts a reference from a list or a closure for ever, and would then duplicate the
// vector at its next `[<-`. So the package's code works on a borrowed vector: another face of the
// same Array. Views that are made from one are no holders, until they are published.
#pragma once

#include <chrono>
#include <memory>
#include <utility>

#include "library.h"

namespace longaxis {

/// What the arrays of one storage know of it.
struct Storage {
  /// For when they are known to be out of the user's reach.
  void forget_holders() {
    holders = 0;
    ++era;
  }

  int64_t holders = 0;
  int64_t era = 1;
  uint64_t writes = 0;
  /// Whether something else than these arrays may write to it, or read it.
  bool is_exposed = false;
  /// Whether it is a file or another program's memory, which writes are meant to reach.
  bool is_foreign = false;
  /// Whether it is a file that is decoded as it is read. To ask for an address would store it all.
  bool is_decoded = false;
  /// The offset of the array that a file was opened as.
  lx_dim_t start = 0;
};

/// Some of an array's elements as R stores them, for its C code. See r_copies.cpp.
struct RCopy {
  using Clock = std::chrono::steady_clock;

  lx_array memory = nullptr;
  void* data = nullptr;
  lx_dim_t first = 0;
  lx_dim_t count = 0;
  uint64_t writes = 0;
  /// Whether R has written to it, and so may again through the same pointer.
  bool was_written = false;
  Clock::time_point last_use;
  Clock::duration trusted_for{};
};

int64_t next_birth();

struct Array : Typed {
  Array(const Typed& x, const Dims& shape, std::shared_ptr<Storage> storage);
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { free(); }

  bool is_holder() const { return held_in_era == storage->era; }
  void hold();
  void let_go();
  void join(std::shared_ptr<Storage> other);
  /// Takes over a temporary handle, of the same storage or of a new one.
  void become(lx_array other);
  void drop_r_copies();
  void free();

  /// Each is known while there is no handle: before a file is opened again, and once freed.
  Dims shape;
  lx_dim_t size;

  std::shared_ptr<Storage> storage;
  int64_t held_in_era = 0;
  bool is_freed = false;

  /// Rises with each array that is made. A duplicate has its original's.
  int64_t birth;
  /// So that R's every look at an element need not ask the library.
  bool may_be_tracked;
  static inline bool any_was_tracked = false;
  /// Whether it came from lx_track(), and whether `[<-` has made it a new variable since.
  bool is_variable = false;
  bool replaces_variable = false;

  RCopy whole;
  RCopy window;
  lx_dim_t adjacent_windows = 0;
  /// The array's own elements, if R has asked for them and can use them as they are.
  void* direct = nullptr;
  /// Whether R has had a pointer to write to `whole`, whose hash tells whether it did.
  bool may_be_changed = false;
  size_t whole_hash = 0;
};

/// Whether x has our class and an array behind it. Base R hands the class on to its own vectors.
bool is_array(SEXP x);

/// The vector of ours that x is, or that R has wrapped in x. It is opened, has the shape that the
/// attributes of x give it, and shows what R has written to it.
SEXP resolved(SEXP x, const char* name);
Array& array_of(SEXP x, const char* name);

/// Of any object, with none of those checks. It may be null.
Array* find_array(SEXP x);

/// Of a vector of ours, with none of those checks.
Array& array_behind(SEXP vector);
void open_again(SEXP vector, const char* name);
bool is_borrowed(SEXP vector);

/// The description of the file that it maps, or NULL.
SEXP file_of(SEXP vector);
void set_file(SEXP vector, SEXP file);

/// Gives a temporary to R. If it is a view of `source`, it joins that one's storage.
SEXP to_r(const Typed& x, SEXP source = R_NilValue);

/// Makes a new vector a temporary of the scope that R's with_temporaries() has opened, if any.
SEXP intermediate(SEXP vector);

/// Another vector of the same elements, with no attributes. It is a holder.
SEXP duplicate_vector(SEXP vector);

/// Gives the array behind a vector another shape, in R's order.
void reshape_in_place(SEXP vector, const Dims& shape);

/// Gives x a vector of its own, if it is R's wrapper around one that others have too.
SEXP unshared_vector(SEXP x);

// ---- altrep.cpp ----

bool is_our_vector(SEXP x);
SEXP new_vector(RType r_type, SEXP pointer, SEXP borrowed);

// ---- r_copies.cpp ----

void* data_pointer(SEXP vector, Rboolean writable);

/// The elements from `place` on that are at hand, as R stores them, and how many they are.
std::pair<const void*, lx_dim_t> elements_from(SEXP vector, lx_dim_t place);

/// Makes what R has written through a pointer the array's elements.
void accept_changes(SEXP vector);

/// The write counter by which a copy is judged. Exposed storage has aliases, so any write counts.
uint64_t writes_to(const Storage& storage);
void note_write(Array& x);
void note_forks();

/// Fails unless the budget has room for so many elements in R's memory.
void check_room(lx_dim_t count, lx_dim_t item_bytes);

// ---- mappings.cpp ----

/// x, but as deferred doubles if it has a code and is decoded as it is read. Arithmetic then
/// carries NA along, where a search for the code would decode it all again.
Typed for_one_pass(const Array& x);

// ---- ownership.cpp ----

/// The first argument of `[<-`, as a vector that only the variable assigned to has.
SEXP assignment_target(SEXP x);

/// With the attributes of x.
SEXP duplicate_array(SEXP x);

}  // namespace longaxis
