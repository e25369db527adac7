// A deferred result has the values that its inputs had when it was asked for. So before an input
// changes, its results are stored, or get a copy of it if that is smaller.
#pragma once

#include "array/array.h"

namespace lx {

/// Stores x, settles what depends on its storage, and waits for the threads that are reading that.
void before_writing(const Array& x);

/// The same for the other mappings of a file that has just been mapped for writing.
void before_writing_file(const Storage& mapping);

/// An array whose address is given out. Unless it is read-only, no result waits on it meanwhile.
class Loan {
 public:
  explicit Loan(const Array& x);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

  /// For an address that is never given back.
  void extend_for_good() { is_due_ = false; }

  const Array array;

 private:
  bool is_due_;
};

}  // namespace lx
