#pragma once

#include <vector>

#include "operators.h"

namespace lx::test {

// A valid call of one operator, for a test to spoil. Its arrays and shapes have `length` elements.
class SampleCall : public Operator {
 public:
  explicit SampleCall(const Operator& called, lx_dim_t length = 2);

  // `results` has room for four handles. Those of a list are released instead.
  lx_status run(lx_array* results) const { return run(arguments, results); }
  lx_status run(const std::vector<lx_argument>& given, lx_array* results) const;
  lx_status run_with(const Parameter& parameter, lx_value value, lx_array* results) const;

  std::vector<lx_argument> without(const Parameter& parameter) const;

  // How many axes an `axis` argument can name.
  lx_dim_t axis_count() const {
    return takes_matrix() || is_among(name, {"expand_dims", "stack"}) ? 2 : 1;
  }

  std::vector<lx_argument> arguments;

 private:
  bool takes_matrix() const {
    return is_among(name, {"diagonal", "trace", "tril", "triu", "ravel_multi_index", "pinv", "qr"});
  }

  lx_value sample(const Parameter& parameter) const;

  Integers shape_;
  Integers counts_{2};
  Array vector_, row_, mask_;
  lx_array handle_ = vector_;
};

}  // namespace lx::test
