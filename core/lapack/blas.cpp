// The BLAS that LAPACK calls. Each large call is cut into pieces for OpenBLAS's serial routines,
// with a checkpoint after each, and the library's threads share them. The cuts follow from the
// shapes alone, so the bits do not depend on the number of threads.
//
// A cancellation unwinds through LAPACK, which holds no memory and no lock.
#include <algorithm>

#include "lapack/fortran.h"
#include "lapack/openblas.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): the linker's names
extern "C" lx::lapack::Fortran __real_dgemm_, __real_dgemv_, __real_dlaswp_, __real_dsymv_,
    __real_dsyrk_, __real_dsyr2k_, __real_dtrmm_, __real_dtrsm_;
extern "C" double __real_dlamch_(const char* fact, size_t length);
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

namespace lx::lapack {
namespace {

/// Packing the operands of a tile this wide takes under a tenth of its time.
constexpr int64_t tile_side = 384;
/// The multiplications that are worth a piece: of matrices, and of a matrix and a vector.
constexpr int64_t piece_work = 1 << 22;
constexpr int64_t vector_piece_work = 1 << 17;

bool is(const char* option, char capital) { return (*option & ~('a' - 'A')) == capital; }

/// Pieces of at least `least` positions, and of about `work` where each position costs `each`.
Partition pieces_of(int64_t count, int64_t least, int64_t work, int64_t each) {
  return {count, round_up(std::max(least, work / std::max<int64_t>(each, 1)), least)};
}

template <class Run>
void share(const Partition& pieces, const Run& run) {
  host().share(pieces.count(), [&](int64_t piece) { run(pieces[piece]); });
}

/// An operand of a product, as it is stored or transposed.
struct Factor {
  const double* data;
  int64_t pitch;
  bool is_transposed = false;

  Factor from(int64_t row, int64_t column) const {
    return {data + (is_transposed ? row * pitch + column : column * pitch + row), pitch,
            is_transposed};
  }
  Factor transposed() const { return {data, pitch, !is_transposed}; }
  char form() const { return is_transposed ? 'T' : 'N'; }
};

/// c = alpha a b + beta c.
void multiply(double alpha, Factor a, Factor b, int64_t depth, double beta, Matrix c) {
  const auto add_piece = [&](Span rows, Span columns, Span terms) {
    call(__real_dgemm_, a.form(), b.form(), rows.count, columns.count, terms.count, alpha,
         a.from(rows.first, terms.first).data, a.pitch, b.from(terms.first, columns.first).data,
         b.pitch, terms.first == 0 ? beta : 1.0, c.block(rows, columns).data, c.pitch);
    host().checkpoint(rows.count * columns.count * terms.count);
  };
  if (saturating_product(c.rows * c.columns, depth) <= piece_work)
    return add_piece({0, c.rows}, {0, c.columns}, {0, depth});

  const Partition across =
      pieces_of(c.columns, tile_side, piece_work, std::min(c.rows, tile_side) * depth);
  const Partition down = pieces_of(c.rows, tile_side, piece_work, across.size() * depth);
  const Partition along = pieces_of(depth, 2 * tile_side, piece_work, across.size() * down.size());
  host().share(across.count() * down.count(), [&](int64_t tile) {
    for (const Span terms : along)
      add_piece(down[tile % down.count()], across[tile / down.count()], terms);
  });
}

/// The triangular operand of dtrmm or dtrsm.
struct Triangle {
  bool is_on_left;
  bool is_stored_upper;
  char diagonal;
  Factor elements;

  int64_t order_beside(Matrix b) const { return is_on_left ? b.rows : b.columns; }
  Triangle from(int64_t position) const {
    return {is_on_left, is_stored_upper, diagonal, elements.from(position, position)};
  }
};

/// The columns of b are independent of each other, or its rows if the triangle is on the right.
void apply_in_strips(Fortran* routine, double alpha, const Triangle& a, Matrix b) {
  const int64_t order = a.order_beside(b);
  const int64_t lines = a.is_on_left ? b.columns : b.rows;
  share(pieces_of(lines, tile_side / 4, piece_work, order * order), [&](Span strip) {
    const Matrix part = a.is_on_left ? b.block({0, order}, strip) : b.block(strip, {0, order});
    call(routine, a.is_on_left ? 'L' : 'R', a.is_stored_upper ? 'U' : 'L', a.elements.form(),
         a.diagonal, part.rows, part.columns, alpha, a.elements.data, a.elements.pitch, part.data,
         part.pitch);
    host().checkpoint(strip.count * order * order / 2);
  });
}

/// Solves for one half, takes its share from the other, and solves for that.
void solve_triangular(double alpha, const Triangle& a, Matrix b) {
  const int64_t order = a.order_beside(b);
  if (order <= tile_side) return apply_in_strips(__real_dtrsm_, alpha, a, b);

  Span early{0, order / 2};
  Span late{order / 2, order - order / 2};
  const bool is_upper = a.is_stored_upper != a.elements.is_transposed;
  if (is_upper == a.is_on_left) std::swap(early, late);
  const auto half = [&](Span span) {
    return a.is_on_left ? b.block(span, {0, b.columns}) : b.block({0, b.rows}, span);
  };
  solve_triangular(alpha, a.from(early.first), half(early));
  const Factor solved{half(early).data, b.pitch};
  if (a.is_on_left) {
    multiply(-1, a.elements.from(late.first, early.first), solved, early.count, alpha, half(late));
  } else {
    multiply(-1, solved, a.elements.from(early.first, late.first), early.count, alpha, half(late));
  }
  solve_triangular(1, a.from(late.first), half(late));
}

/// One triangle of c = alpha a a' + beta c, or with b, of alpha (a b' + b a') + beta c.
void update_symmetric(bool upper, double alpha, Factor a, const Factor* b, int64_t depth,
                      double beta, Matrix c) {
  share(Partition(c.rows, tile_side / 2), [&](Span band) {
    const Factor own = a.from(band.first, 0);
    const Factor other = b ? b->from(band.first, 0) : own;
    double* const corner = &c(band.first, band.first);
    if (b) {
      call(__real_dsyr2k_, upper ? 'U' : 'L', a.form(), band.count, depth, alpha, own.data, a.pitch,
           other.data, other.pitch, beta, corner, c.pitch);
    } else {
      call(__real_dsyrk_, upper ? 'U' : 'L', a.form(), band.count, depth, alpha, own.data, a.pitch,
           beta, corner, c.pitch);
    }
    host().checkpoint(band.count * band.count * depth / 2);

    const Span rows = upper ? Span{0, band.first} : Span{band.end(), c.rows - band.end()};
    const Matrix beside = c.block(rows, band);
    multiply(alpha, a.from(rows.first, 0), other.transposed(), depth, beta, beside);
    if (b) multiply(alpha, b->from(rows.first, 0), own.transposed(), depth, 1, beside);
  });
}

}  // namespace

using Count = const int64_t*;
using Option = const char*;
using Reals = const double*;

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
extern "C" {

void __wrap_dgemm_(Option a_form, Option b_form, Count m, Count n, Count k, Reals alpha, Reals a,
                   Count a_pitch, Reals b, Count b_pitch, Reals beta, double* c, Count c_pitch) {
  multiply(*alpha, {a, *a_pitch, !is(a_form, 'N')}, {b, *b_pitch, !is(b_form, 'N')}, *k, *beta,
           {c, *m, *n, *c_pitch});
}

void __wrap_dtrmm_(Option side, Option triangle, Option form, Option diagonal, Count m, Count n,
                   Reals alpha, Reals a, Count a_pitch, double* b, Count b_pitch) {
  apply_in_strips(__real_dtrmm_, *alpha,
                  {is(side, 'L'), is(triangle, 'U'), *diagonal, {a, *a_pitch, !is(form, 'N')}},
                  {b, *m, *n, *b_pitch});
}

void __wrap_dtrsm_(Option side, Option triangle, Option form, Option diagonal, Count m, Count n,
                   Reals alpha, Reals a, Count a_pitch, double* b, Count b_pitch) {
  solve_triangular(*alpha,
                   {is(side, 'L'), is(triangle, 'U'), *diagonal, {a, *a_pitch, !is(form, 'N')}},
                   {b, *m, *n, *b_pitch});
}

void __wrap_dsyrk_(Option triangle, Option form, Count n, Count k, Reals alpha, Reals a,
                   Count a_pitch, Reals beta, double* c, Count c_pitch) {
  update_symmetric(is(triangle, 'U'), *alpha, {a, *a_pitch, !is(form, 'N')}, nullptr, *k, *beta,
                   {c, *n, *n, *c_pitch});
}

void __wrap_dsyr2k_(Option triangle, Option form, Count n, Count k, Reals alpha, Reals a,
                    Count a_pitch, Reals b, Count b_pitch, Reals beta, double* c, Count c_pitch) {
  const Factor second{b, *b_pitch, !is(form, 'N')};
  update_symmetric(is(triangle, 'U'), *alpha, {a, *a_pitch, !is(form, 'N')}, &second, *k, *beta,
                   {c, *n, *n, *c_pitch});
}

void __wrap_dgemv_(Option form, Count m, Count n, Reals alpha, Reals a, Count pitch, Reals x,
                   Count x_step, Reals beta, double* y, Count y_step) {
  const Factor matrix{a, *pitch, !is(form, 'N')};
  const auto compute = [&](Span of_y) {
    const int64_t rows = matrix.is_transposed ? *m : of_y.count;
    const int64_t columns = matrix.is_transposed ? of_y.count : *n;
    call(__real_dgemv_, form, rows, columns, alpha, matrix.from(of_y.first, 0).data, pitch, x,
         x_step, beta, y + of_y.first * *y_step, y_step);
    host().checkpoint(rows * columns);
  };
  const int64_t length = matrix.is_transposed ? *n : *m;
  if (*m * *n <= 2 * vector_piece_work || *y_step < 0) return compute({0, length});
  // Whole columns, or runs within them that are long enough to prefetch.
  const int64_t least = matrix.is_transposed ? 4 : 512;
  share(pieces_of(length, least, vector_piece_work, *m * *n / length), compute);
}

void __wrap_dsymv_(Option triangle, Count n, Reals alpha, Reals a, Count pitch, Reals x,
                   Count x_step, Reals beta, double* y, Count y_step) {
  call(__real_dsymv_, triangle, n, alpha, a, pitch, x, x_step, beta, y, y_step);
  host().checkpoint(*n * *n);
}

void __wrap_dlaswp_(Count columns, double* a, Count pitch, Count first, Count last, Count pivots,
                    Count step) {
  const int64_t swaps = *last - *first + 1;
  share(pieces_of(*columns, 4, vector_piece_work, swaps), [&](Span strip) {
    call(__real_dlaswp_, strip.count, a + strip.first * *pitch, pitch, first, last, pivots, step);
    host().checkpoint(strip.count * swaps);
  });
}

/// The iterations for eigenvalues and singular values call no BLAS, but ask for the machine's
/// precision at each sweep.
double __wrap_dlamch_(Option fact, size_t length) {
  constexpr int64_t short_sweep = 256;
  host().checkpoint(short_sweep);
  return __real_dlamch_(fact, length);
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)

}  // namespace lx::lapack
