#include "ops/masks.h"

#include "ops/operators.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

Axis masked_axes(const Array& x, const Array& mask) {
  if (mask.dtype() != DType::boolean) {
    fail(Status::invalid_argument, "mask has dtype ", mask.dtype(), ", but must be bool");
  }
  if (mask.rank() > x.rank() || mask.shape() != x.shape().first(mask.rank())) {
    fail(Status::invalid_argument, "mask has shape ", mask.shape(), ", which shape ", x.shape(),
         " does not start with");
  }
  return Axis::leading(x, mask.rank());
}

/// An Output whose shape is known only once a primitive has counted a mask.
class CountedOutput {
 public:
  CountedOutput(const std::optional<Array>& out, Inputs inputs) : out_(out), inputs_(inputs) {
    if (out) check_writable(*out, "out");  // the mask may depend on it, and must be settled first
  }

  const Array& make(const ResultSpec& spec) { return output_.emplace(out_, spec, inputs_).array(); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every primitive calls `make`
  Array finish() const { return output_.value().finish(); }

 private:
  const std::optional<Array>& out_;
  std::vector<const Array*> inputs_;
  std::optional<Output> output_;
};

}  // namespace

Array compacted(const Array& x, const Axis& axis, const Array& mask,
                const std::optional<Array>& out, const Dims& axis_order) {
  CountedOutput output(out, {&x, &mask});
  backend(x).compact(axis.lines_of(x), mask, [&](int64_t count) {
    return axis.lines_of(
        output.make({axis.shape_with({count}), x.dtype(), x.device(), axis_order}));
  });
  return output.finish();
}

Array mask_select(const Array& x, const Array& mask, const std::optional<Array>& out) {
  return compacted(x, masked_axes(x, mask), mask, out);
}

void mask_assign(const Array& x, const Array& mask, const Operand& values) {
  check_writable(x, "x");
  const Axis axis = masked_axes(x, mask);
  const auto values_of = [&](int64_t count) {
    return axis.lines_of(values_for(x, values, axis.shape_with({count})));
  };
  backend(x).expand(values_of, apart_from(x, mask), axis.lines_of(x));
}

Array nonzero(const Array& x, const std::optional<Array>& out) {
  if (x.rank() == 0)
    fail(Status::invalid_argument, "x has shape (), but needs an axis to have indices");
  CountedOutput output(out, {&x});
  backend(x).locate(x, [&](int64_t count) {
    return Lines{output.make({{x.rank(), count}, DType::int64, x.device()}), 1};
  });
  return output.finish();
}

}  // namespace lx::ops
