#include "array/missing.h"

namespace lx {
namespace {

Scalar checked_code(const Scalar& code, DType dtype) {
  if (!is_integer(dtype)) {
    fail(Status::invalid_argument, "the missing-value code is ", code,
         ", but only an integer dtype takes one, not ", dtype);
  }
  return Scalar::of_bits(code.bits(dtype, "the missing-value code"), dtype);
}

}  // namespace

MissingCode::MissingCode(const Scalar& given, bool is_logical, DType dtype)
    : code(checked_code(given, dtype)), logical(is_logical) {}

}  // namespace lx
