#include <array>

#include "ops/operators.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

ResultSpec like(const Array& x, std::optional<DType> dtype, std::optional<Device> device,
                const std::optional<Array>& out) {
  ResultSpec spec = new_array(x.shape(), result_dtype(dtype, out, x.dtype()), Order::row_major,
                              device.value_or(x.device()), out);
  spec.axis_order = layout_like(std::array{&x});
  return spec;
}

Array cleared(ResultSpec spec, const std::optional<Array>& out) {
  spec.contents = Contents::zeros;
  return produce(out, spec, Inputs{}, [&](const Array& result) {
    if (out) backend(result).clear(result);
  });
}

Array filled(const ResultSpec& spec, const Scalar& fill_value, const std::optional<Array>& out) {
  const Array value = as_array(fill_value, spec.dtype, "fill_value");
  return produce(out, spec, Inputs{}, [&](const Array& result) {
    backend(result).copy(broadcast(value, spec.shape, "fill_value"), result);
  });
}

}  // namespace

Array empty(const Dims& shape, std::optional<DType> dtype, Order order,
            std::optional<Device> device) {
  return Output({}, new_array(shape, dtype.value_or(DType::float64), order, device, {}), {})
      .finish();
}

Array zeros(const Dims& shape, std::optional<DType> dtype, Order order,
            std::optional<Device> device, const std::optional<Array>& out) {
  return cleared(new_array(shape, result_dtype(dtype, out, DType::float64), order, device, out),
                 out);
}

Array ones(const Dims& shape, std::optional<DType> dtype, Order order, std::optional<Device> device,
           const std::optional<Array>& out) {
  return full(shape, Scalar(1.0), dtype, order, device, out);
}

Array full(const Dims& shape, const Scalar& fill_value, std::optional<DType> dtype, Order order,
           std::optional<Device> device, const std::optional<Array>& out) {
  const ResultSpec spec =
      new_array(shape, result_dtype(dtype, out, fill_value.dtype()), order, device, out);
  return filled(spec, fill_value, out);
}

Array empty_like(const Array& x, std::optional<DType> dtype, std::optional<Device> device) {
  return Output({}, like(x, dtype, device, {}), {}).finish();
}

Array zeros_like(const Array& x, std::optional<DType> dtype, std::optional<Device> device,
                 const std::optional<Array>& out) {
  return cleared(like(x, dtype, device, out), out);
}

Array ones_like(const Array& x, std::optional<DType> dtype, std::optional<Device> device,
                const std::optional<Array>& out) {
  return full_like(x, Scalar(1.0), dtype, device, out);
}

Array full_like(const Array& x, const Scalar& fill_value, std::optional<DType> dtype,
                std::optional<Device> device, const std::optional<Array>& out) {
  return filled(like(x, dtype, device, out), fill_value, out);
}

Array eye(int64_t n_rows, std::optional<int64_t> n_cols, int64_t k, std::optional<DType> dtype,
          Order order, std::optional<Device> device, const std::optional<Array>& out) {
  check_count(n_rows, "n_rows");
  check_count(n_cols.value_or(0), "n_cols");
  Array result = zeros({n_rows, n_cols.value_or(n_rows)}, dtype, order, device, out);
  fill(diagonal(result, k, 0, 1), Scalar(true));
  return result;
}

}  // namespace lx::ops
