#pragma once

#include <optional>
#include <vector>

#include "cuda/gpu.h"
#include "cuda/operand.h"
#include "math/expression.h"

namespace lx::cuda {

/// The steps of x if it is deferred, and otherwise its load.
Expression expression_for(const Gpu& gpu, const Array& x);

/// Lines that a kernel streams, seen as dtype `as`. Unlike an `Operand`, they may be deferred.
class Input {
 public:
  explicit Input(const Operand& x);
  Input(const Expression& x, const Dims& batch_axes, const Dims& line_axes, DType seen_as);
  Input(const Gpu& gpu, const Array& x, const Dims& batch_axes, const Dims& line_axes,
        DType seen_as);

  /// Missing elements read as `value`.
  Input blanking(Missing missing, double value = 0) const;
  Input from_line(int64_t line) const;

  bool is_deferred() const { return steps.size() > 1; }
  /// The one leaf, if there is nothing to compute and `Operand::is_plain_matrix` holds.
  const Operand* plain() const;
  /// These two store the array that the lines were made from.
  Operand operand() const;
  Input stored() const;

  std::vector<Expression::Step> steps;
  std::vector<Operand> leaves;
  DType as;
  std::optional<Match> blank;
  uint64_t stand_in = 0;

 private:
  struct Origin {
    Array array;
    Dims batch_axes;
    Dims line_axes;
  };

  std::shared_ptr<const Origin> origin_;
  int64_t first_line_ = 0;
  std::shared_ptr<const void> hold_;
};

}  // namespace lx::cuda
