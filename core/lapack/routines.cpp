// The LAPACK routines that the operators use.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "lapack/fortran.h"
#include "lapack/openblas.h"
#include "lapack/small_lu.h"

// NOLINTNEXTLINE(readability-identifier-naming): Fortran's names
extern "C" lx::lapack::Fortran dgemm_, dgeqrf_, dgeqrt_, dgesdd_, dgetrf_, dgetrf2_, dlaswp_,
    dorgqr_, dpotrf_, dpotrf2_, dsyevd_, dtrsm_;

namespace lx::lapack {
namespace {

/// OpenBLAS's own Cholesky and LU are the quickest for a small matrix, but go straight to its
/// kernels. LAPACK's recursive ones call the BLAS, and so are shared out and can be cancelled.
constexpr int64_t most_order_in_one_go = 384;

constexpr int64_t reflectors_per_block = 32;
/// From here on, a QR by recursion on products is quicker than one column after another.
constexpr int64_t least_recursive_qr_elements = 8192;

constexpr int64_t size_query = -1;

/// For a routine whose last argument is its status. True if that is 0.
template <class... Arguments>
bool succeeds(Fortran* routine, const Arguments&... arguments) {
  int64_t status = 0;
  call(routine, arguments..., &status);
  if (status < 0) fail(Status::internal_error, "LAPACK refused its argument ", -status);
  return status == 0;
}

int64_t at_least_1(int64_t count) { return std::max<int64_t>(count, 1); }

/// OpenBLAS's LU takes the reciprocal of a pivot even where that overflows.
bool has_tiny_element(Matrix a) {
  const auto is_tiny = [](double x) { return x != 0 && std::abs(x) < 0x1p-400; };
  for (int64_t j = 0; j < a.columns; ++j) {
    if (std::any_of(&a(0, j), &a(0, j) + a.rows, is_tiny)) return true;
  }
  return false;
}

char svd_job(Vectors vectors) {
  if (vectors == Vectors::none) return 'N';
  return vectors == Vectors::full ? 'A' : 'S';
}

class OpenBlasRoutines final : public Routines {
  bool cholesky(Matrix a, bool upper) const override {
    return succeeds(a.rows <= most_order_in_one_go ? dpotrf_ : dpotrf2_, upper ? 'U' : 'L', a.rows,
                    a.data, a.pitch);
  }

  void lu(Matrix a, int64_t* pivots) const override {
    if (is_small(a)) return small_lu(a, pivots);
    const bool in_one_go = a.rows <= most_order_in_one_go && !has_tiny_element(a);
    succeeds(in_one_go ? dgetrf_ : dgetrf2_, a.rows, a.columns, a.data, a.pitch, pivots);
  }

  void substitute(Matrix b, Matrix factors, const int64_t* pivots) const override {
    if (is_small(b)) return small_substitute(b, factors, pivots);
    call(dlaswp_, b.columns, b.data, b.pitch, int64_t{1}, b.rows, pivots, int64_t{1});
    for (const auto& [triangle, diagonal] : {std::pair('L', 'U'), std::pair('U', 'N')}) {
      call(dtrsm_, 'L', triangle, 'N', diagonal, b.rows, b.columns, 1.0, factors.data,
           factors.pitch, b.data, b.pitch);
    }
  }

  /// The scales of the reflectors come first, then the triangles of their blocks.
  WorkSize qr_work(int64_t rows, int64_t columns, int64_t q_columns) const override {
    const int64_t reflectors = std::min(rows, columns);
    const int64_t block = std::clamp<int64_t>(reflectors, 1, reflectors_per_block);
    return {reflectors + block * (reflectors + at_least_1(std::max(columns, q_columns)))};
  }

  void qr(Matrix a, Work work) const override {
    const int64_t reflectors = a.diagonal_length();
    double* const scales = work.reals;
    double* const rest = scales + reflectors;
    if (a.rows * a.columns < least_recursive_qr_elements) {
      succeeds(dgeqrf_, a.rows, a.columns, a.data, a.pitch, scales, rest,
               work.size.reals - reflectors);
      return;
    }
    const int64_t block = std::min(reflectors, reflectors_per_block);
    succeeds(dgeqrt_, a.rows, a.columns, block, a.data, a.pitch, rest, block,
             rest + block * reflectors);
    for (int64_t i = 0; i < reflectors; ++i) scales[i] = rest[i * block + i % block];
  }

  void form_q(Matrix q, int64_t reflectors, Work work) const override {
    succeeds(dorgqr_, q.rows, q.columns, reflectors, q.data, q.pitch, work.reals,
             work.reals + reflectors, work.size.reals - reflectors);
  }

  WorkSize eigh_work(int64_t order, bool with_vectors) const override {
    double reals = 0;
    int64_t integers = 0;
    succeeds(dsyevd_, with_vectors ? 'V' : 'N', 'L', order, &reals, at_least_1(order), &reals,
             &reals, size_query, &integers, size_query);
    // The size that it asks for leaves no room to apply the reflectors in blocks.
    constexpr int64_t most_block = 65;
    const int64_t for_blocks = with_vectors ? most_block * (order + most_block) : 0;
    return {static_cast<int64_t>(reals) + for_blocks, integers};
  }

  bool eigh(Matrix a, bool with_vectors, double* values, Work work) const override {
    return succeeds(dsyevd_, with_vectors ? 'V' : 'N', 'L', a.rows, a.data, a.pitch, values,
                    work.reals, work.size.reals, work.integers, work.size.integers);
  }

  WorkSize svd_work(int64_t rows, int64_t columns, Vectors vectors) const override {
    double reals = 0;
    int64_t unused = 0;
    succeeds(dgesdd_, svd_job(vectors), rows, columns, &reals, at_least_1(rows), &reals, &reals,
             at_least_1(rows), &reals, at_least_1(columns), &reals, size_query, &unused);
    return {static_cast<int64_t>(reals), 8 * std::min(rows, columns)};
  }

  bool svd(Matrix a, Vectors vectors, Matrix u, double* values, Matrix vt,
           Work work) const override {
    return succeeds(dgesdd_, svd_job(vectors), a.rows, a.columns, a.data, a.pitch, values, u.data,
                    u.pitch, vt.data, vt.pitch, work.reals, work.size.reals, work.integers);
  }

  void multiply_transposed(Matrix product, Matrix a, Matrix b) const override {
    call(dgemm_, 'T', 'T', product.rows, product.columns, a.columns, 1.0, b.data, b.pitch, a.data,
         a.pitch, 0.0, product.data, product.pitch);
  }
};

}  // namespace
}  // namespace lx::lapack

extern "C" [[gnu::visibility("default")]] const lx::lapack::Routines* lx_lapack_plugin(
    const char* version, const lx::lapack::Host* host) {
  static constexpr lx::lapack::OpenBlasRoutines routines;
  if (std::strcmp(version, LONGAXIS_VERSION) != 0) return nullptr;
  lx::lapack::start_openblas(*host);
  return &routines;
}
