// What the library and its LAPACK plug-in (core/lapack) ask of each other.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/function_ref.h"
#include "runtime/partition.h"

namespace lx::lapack {

/// Column-major, as LAPACK wants it.
struct Matrix {
  double* data;
  int64_t rows;
  int64_t columns;
  /// From one column to the next: 1 or more, even if there are no rows.
  int64_t pitch;

  double& operator()(int64_t row, int64_t column) const { return data[column * pitch + row]; }
  int64_t diagonal_length() const { return std::min(rows, columns); }
  Matrix block(Span of_rows, Span of_columns) const {
    return {&(*this)(of_rows.first, of_columns.first), of_rows.count, of_columns.count, pitch};
  }
  Matrix first_columns(int64_t count) const { return {data, rows, count, pitch}; }
};

struct WorkSize {
  int64_t reals = 0;
  int64_t integers = 0;
};

struct Work {
  double* reals;
  int64_t* integers;
  WorkSize size;
};

enum class Vectors : uint8_t { none, reduced, full };

/// Each routine overwrites its first matrix, whose elements must be finite. A cancellation comes
/// out of one as an exception.
class Routines {
 public:
  /// Of one triangle, leaving the other as it is. False unless the matrix is positive definite.
  virtual bool cholesky(Matrix a, bool upper) const = 0;

  /// Row i was swapped with row `pivots[i] - 1`.
  virtual void lu(Matrix a, int64_t* pivots) const = 0;
  virtual void substitute(Matrix b, Matrix factors, const int64_t* pivots) const = 0;

  virtual WorkSize qr_work(int64_t rows, int64_t columns, int64_t q_columns) const = 0;
  /// Leaves R in the upper triangle, and the reflectors below it and in `work`.
  virtual void qr(Matrix a, Work work) const = 0;
  virtual void form_q(Matrix q, int64_t reflectors, Work work) const = 0;

  /// Of the lower triangle. This and `svd` give false if they do not converge.
  virtual WorkSize eigh_work(int64_t order, bool with_vectors) const = 0;
  virtual bool eigh(Matrix a, bool with_vectors, double* values, Work work) const = 0;

  virtual WorkSize svd_work(int64_t rows, int64_t columns, Vectors vectors) const = 0;
  virtual bool svd(Matrix a, Vectors vectors, Matrix u, double* values, Matrix vt,
                   Work work) const = 0;

  /// product = (a b) transposed.
  virtual void multiply_transposed(Matrix product, Matrix a, Matrix b) const = 0;

 protected:
  ~Routines() = default;
};

/// OpenBLAS packs its operands into a buffer of this size, of which it touches some 3 KiB for each
/// column. It may also copy a whole row or column there.
inline constexpr int64_t packing_bytes = 129 << 20;

struct Host {
  /// The name of the library's SIMD target.
  const char* simd;
  /// The calling thread's packing buffer.
  std::byte* (*buffer)();
  /// Throws if the call has been cancelled.
  void (*checkpoint)(int64_t multiplications);
  /// Runs each piece, on several threads if the calling one has any to spare.
  void (*share)(int64_t pieces, FunctionRef<void(int64_t)> run);
};

/// Null unless the version is the plug-in's own. It is called once, by one thread.
using PluginEntry = const Routines* (*)(const char* version, const Host* host);

}  // namespace lx::lapack
