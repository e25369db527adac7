#include "accepted.h"

#include "ops/support/operands.h"

namespace lx::capi {

void Accepted::check_array(const Array& x, const char* name) const {
  if (refuses(x.dtype())) {
    fail(Status::invalid_argument, name, " has dtype ", x.dtype(), ", but must hold ", in_words_,
         "; convert it with astype");
  }
}

void Accepted::check_indices(const Array& indices, const char* name) const {
  if (indices.size() > 0) check_array(indices, name);
}

void Accepted::check_operands(const Operand& a, const Operand& b) const {
  const DType dtype = ops::promoted(a, b);
  if (refuses(dtype)) {
    fail(Status::invalid_argument, "a and b promote to ", dtype, ", but must hold ", in_words_,
         "; convert one with astype");
  }
}

void Accepted::check_result(std::optional<DType> dtype, const std::optional<Array>& out) const {
  if (!dtype && !out) return;
  const DType chosen = dtype ? *dtype : out->dtype();
  if (refuses(chosen)) {
    fail(Status::invalid_argument, dtype ? "dtype is " : "out has dtype ", chosen,
         ", but the result must hold ", in_words_);
  }
}

}  // namespace lx::capi
