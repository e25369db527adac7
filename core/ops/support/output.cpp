#include "ops/support/output.h"

#include <array>

#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "source/settling.h"

namespace lx::ops {
namespace {

/// True if `out` passes, but cannot be written to directly.
bool check_out(const Array& out, const ResultSpec& spec, std::span<const Array* const> inputs) {
  checked_bytes(spec.shape, spec.dtype);
  if (out.shape() != spec.shape) {
    fail(Status::invalid_argument, spec.out_name, " has shape ", out.shape(),
         ", but the result has shape ", spec.shape);
  }
  if (spec.converts ? kind_of(out.dtype()) < kind_of(spec.dtype) : out.dtype() != spec.dtype) {
    fail(Status::invalid_argument, spec.out_name, " has dtype ", out.dtype(),
         ", but the result has dtype ", spec.dtype);
  }
  check_writable(out, spec.out_name);
  return std::ranges::any_of(inputs, [&](const Array* input) {
    return input->may_overlap(out) && !(spec.works_in_place && input->lines_up_with(out));
  });
}

Array allocate(const ResultSpec& spec) {
  return allocate(spec.shape, spec.dtype, spec.device, spec.layout(), spec.contents);
}

}  // namespace

Output::Output(const std::optional<Array>& out, const ResultSpec& spec,
               std::span<const Array* const> inputs)
    : overlapping_out_(out && check_out(*out, spec, inputs) ? out : std::nullopt),
      written_(out && !overlapping_out_ ? *out : allocate(spec)) {}

Array Output::finish() const {
  if (!overlapping_out_) return written_;
  backend(written_).copy(written_, *overlapping_out_);
  return *overlapping_out_;
}

ResultSpec new_array(const Dims& shape, DType dtype, Order order, std::optional<Device> device,
                     const std::optional<Array>& out) {
  if (device) backend(*device);
  if (device && out && out->device() != *device) {
    fail(Status::device_error, "device is ", *device, ", but out is on ", out->device(),
         "; move it with to_device");
  }
  return {shape, dtype, device.value_or(out ? out->device() : Device{}),
          axis_order(shape.size(), order)};
}

ResultSpec laid_out_like(const Array& x, const Dims& shape) {
  return {shape, x.dtype(), x.device(), layout_like(std::array{&x})};
}

ResultSpec resized(const Array& x, std::optional<int64_t> axis, int64_t length) {
  return {Axis(x, axis).shape_with({length}), x.dtype(), x.device(),
          axis ? layout_like(std::array{&x}) : Dims()};
}

DType result_dtype(std::optional<DType> dtype, const std::optional<Array>& out, DType by_default) {
  return dtype.value_or(out ? out->dtype() : by_default);
}

DType sum_dtype(DType input, std::optional<DType> dtype, const std::optional<Array>& out) {
  const DType widest_integer =
      kind_of(input) == Kind::unsigned_integer ? DType::uint64 : DType::int64;
  const DType result = result_dtype(dtype, out, is_float(input) ? unhalved(input) : widest_integer);
  if (result == DType::boolean)
    fail(Status::invalid_argument, "dtype is bool, but a sum or a product needs a number");
  return result;
}

Dims layout_like(std::span<const Array* const> inputs) {
  for (const Array* input : inputs) {
    bool repeats = false;
    for (int64_t axis = 0; axis < input->rank(); ++axis) {
      repeats = repeats || (input->shape()[axis] > 1 && input->strides()[axis] == 0);
    }
    if (!repeats) return input->axis_order();
  }
  return {};
}

void check_writable(const Array& x, const char* name) {
  if (x.read_only())
    fail(Status::read_only, name, " is read-only; copy it to get an array that can change");
  before_writing(x);
}

void fill(const Array& x, const Scalar& value) {
  if (x.size() > 0) backend(x).copy(values_for(x, value, x.shape()), x);
}

}  // namespace lx::ops
