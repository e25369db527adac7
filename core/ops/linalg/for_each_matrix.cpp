#include "ops/linalg/for_each_matrix.h"

#include <cmath>
#include <limits>

#include "backend/devices.h"
#include "ops/linalg/stacks.h"
#include "ops/operators.h"
#include "ops/support/slabs.h"
#include "runtime/budget_exemption.h"
#include "runtime/progress.h"
#include "runtime/scratch.h"

namespace lx::ops {
namespace {

/// The size of an operand's matrix, with no elements yet.
Matrix extents_of(const Staged& operand) {
  Matrix matrix{nullptr, 0, 0, 1};
  for (const auto* side : {&operand.source, &operand.target}) {
    if (!*side) continue;
    const MatrixStack own = MatrixStack::of(**side);
    matrix.rows = std::max(matrix.rows, own.rows);
    matrix.columns = std::max(matrix.columns, own.columns);
  }
  matrix.pitch = std::max<int64_t>(matrix.rows, 1);
  return matrix;
}

/// Room on the host for one slab of each operand.
class Stage {
 public:
  Stage(const std::vector<Staged>& operands, int64_t matrices) : operands_(operands) {
    for (const Staged& operand : operands) {
      const Matrix& added = first_matrices_.emplace_back(extents_of(operand));
      elements_ = std::max(elements_, saturating_product(added.rows, added.columns));
      if (added.diagonal_length() > 0)
        longest_side_ = std::max({longest_side_, added.rows, added.columns});
    }
    capacity_ = std::min(matrices, matrices_per_slab(elements_, Device{}));
    const BudgetExemption like_any_slab(bytes_of<double> * slab_elements(Device{}));
    for (Matrix& first : first_matrices_) {
      slabs_.push_back(allocate({capacity_, first.columns, first.rows}, DType::float64, Device{}));
      first.data = reinterpret_cast<double*>(slabs_.back().data());
    }
  }

  /// Of the largest operand's matrix.
  int64_t elements() const { return elements_; }
  int64_t longest_side() const { return longest_side_; }
  int64_t capacity() const { return capacity_; }
  std::span<const Matrix> first_matrices() const { return first_matrices_; }

  std::array<Matrix, MatrixProblem::most_operands> matrices(int64_t position) const {
    std::array<Matrix, MatrixProblem::most_operands> found{};
    std::ranges::transform(first_matrices_, found.begin(), [&](Matrix matrix) {
      matrix.data += position * matrix.rows * matrix.columns;
      return matrix;
    });
    return found;
  }

  void load(const Box& box) const {
    for_each_part(box, &Staged::source, [](const Array& part, const Array& staged) {
      backend(staged).copy(to_device(part, Device{}), staged);
    });
  }

  void store(const Box& box) const {
    for_each_part(box, &Staged::target, [](const Array& part, const Array& staged) {
      backend(part).copy(to_device(staged, part.device()), part);
    });
  }

 private:
  void for_each_part(const Box& box, std::optional<Array> Staged::* side,
                     FunctionRef<void(const Array&, const Array&)> copy) const {
    const Preparation copying;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const std::optional<Array>& whole = operands_[i].*side;
      if (!whole || whole->size() == 0) continue;
      const Array part = matrices_in(box, *whole);
      const Dims shape = box.shape + slabs_[i].shape().from(1);
      const Dims strides = contiguous_strides(shape, axis_order(shape.size(), Order::row_major));
      const Array staged = matrix_transpose(slabs_[i].view(0, shape, strides));
      copy(part, staged.view(0, part.shape(), staged.strides()));
    }
  }

  const std::vector<Staged>& operands_;
  std::vector<Matrix> first_matrices_;
  std::vector<Array> slabs_;
  int64_t elements_ = 0;
  int64_t longest_side_ = 0;
  int64_t capacity_;
};

struct MatrixWorker {
  lapack::Work work;
  /// Its first, and the position in the slab that it is about.
  Complaint complaint = nullptr;
  int64_t position = INT64_MAX;
};

/// A solution for many columns costs as much as its largest operand says.
int64_t multiplications_each(const MatrixJob& job, const Stage& stage) {
  const int64_t depth = stage.first_matrices()[0].diagonal_length();
  const double count = job.cost * static_cast<double>(saturating_product(stage.elements(), depth));
  return static_cast<int64_t>(std::min(count, 0x1p60));
}

[[noreturn]] void refuse_matrix(const char* name, const Dims& index, Complaint complaint) {
  if (index.empty()) fail(Status::invalid_argument, name, " ", complaint);
  fail(Status::invalid_argument, "matrix ", index, " of ", name, ", counting from 0, ", complaint);
}

}  // namespace

void for_each_matrix(const MatrixJob& job, FunctionRef<Complaint(const MatrixProblem&)> kernel) {
  const auto is_written = [](const Staged& each) { return each.target && each.target->size() > 0; };
  if (std::ranges::none_of(job.operands, is_written)) return;
  const lapack::Routines& routines = lapack::routines();
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a job's first operand has a source
  const MatrixStack input = MatrixStack::of(job.operands[0].source.value());
  const Stage stage(job.operands, input.stack.product());

  // Below this, a matrix's products are single pieces, in which other threads cannot help.
  constexpr int64_t least_shared_elements = 1 << 17;
  const bool can_share = stage.elements() >= least_shared_elements;
  const int64_t multiplications = multiplications_each(job, stage);
  constexpr int64_t call_bytes = 1024;
  const int64_t bytes_each = call_bytes + stage.elements() * bytes_of<double> + multiplications;
  const Team wanted = Team::for_work(stage.capacity(), bytes_each);
  const bool together = can_share && stage.capacity() < wanted.size();

  const auto size = job.work ? job.work(routines, stage.first_matrices()) : lapack::WorkSize{};
  const int64_t most_workers = together ? 1 : std::min(wanted.size(), stage.capacity());
  const Scratch workers(most_workers, [&](Arena& arena) {
    return MatrixWorker{{arena.take<double>(size.reals), arena.take<int64_t>(size.integers), size}};
  });
  const lapack::LapackTeam team(together ? wanted : wanted.at_most(most_workers),
                                stage.longest_side());

  const auto solve_one = [&](int64_t position, int64_t thread) {
    MatrixWorker& worker = workers[thread];
    if (worker.complaint) return;
    const MatrixProblem problem{routines, stage.matrices(position), worker.work};
    if (!is_finite(problem[0].first_columns(input.columns), job.must_be_finite)) {
      for (const Matrix& each : problem.operands)
        fill_matrix(each, std::numeric_limits<double>::quiet_NaN());
    } else if (const Complaint complaint = kernel(problem)) {
      worker = {worker.work, complaint, position};
    }
    checkpoint(lapack::as_progress(stage.elements()) + 1);
  };

  for_each_slab_of_matrices(input.stack, stage.elements(), Device{}, [&](const Box& box) {
    const int64_t count = box.shape.product();
    stage.load(box);
    expect_work(saturating_product(count, lapack::as_progress(multiplications) + 1));
    if (together) {
      team.run_together([&] {
        for (int64_t position = 0; position < count; ++position) solve_one(position, 0);
      });
    } else {
      team.run_side_by_side(count, bytes_each, solve_one);
    }
    const MatrixWorker first = std::ranges::min(workers.all(), {}, &MatrixWorker::position);
    if (first.complaint) refuse_matrix(job.name, box.index_at(first.position), first.complaint);
    stage.store(box);
  });
}

bool is_finite(Matrix a, MatrixPart part) {
  if (part == MatrixPart::nothing || a.rows == 0) return true;
  int64_t others = 0;
  for (int64_t column = 0; column < a.columns; ++column) {
    const int64_t first = part == MatrixPart::lower ? column : 0;
    const int64_t end = part == MatrixPart::upper ? column + 1 : a.rows;
    for (int64_t row = first; row < end; ++row) others += !std::isfinite(a(row, column));
    checkpoint(lapack::as_progress(end - first));
  }
  return others == 0;
}

void fill_matrix(Matrix a, double value) {
  if (a.rows == 0) return;
  for (int64_t column = 0; column < a.columns; ++column) {
    std::fill_n(&a(0, column), a.rows, value);
    checkpoint(lapack::as_progress(a.rows));
  }
}

void make_identity(Matrix a) {
  fill_matrix(a, 0);
  for (int64_t i = 0; i < a.diagonal_length(); ++i) a(i, i) = 1;
}

}  // namespace lx::ops
