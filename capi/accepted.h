// The check that the table's `accepts` makes, before its operator runs.
#pragma once

#include <optional>

#include "ops/support/arguments.h"

namespace lx::capi {

class Accepted {
 public:
  Accepted(Kinds kinds, const char* in_words) : kinds_(kinds), in_words_(in_words) {}

  void check_array(const Array& x, const char* name) const;
  /// No indices at all may have any dtype, since an empty list has none of its own.
  void check_indices(const Array& indices, const char* name) const;
  void check_operands(const Operand& a, const Operand& b) const;
  /// The default dtype of an operator that makes an array is one that it accepts.
  void check_result(std::optional<DType> dtype, const std::optional<Array>& out) const;

 private:
  bool refuses(DType dtype) const { return !kinds_.contains(kind_of(dtype)); }

  Kinds kinds_;
  const char* in_words_;
};

}  // namespace lx::capi
