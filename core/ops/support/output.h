// Where an operator's result goes. `produce` checks `out`, or allocates, before anything is
// written:
//
//   return produce(out, {x.shape(), dtype, x.device()}, {&x},
//                  [&](const Array& result) { backend(x).copy(x, result); });
#pragma once

#include <optional>
#include <span>

#include "array/scalar.h"
#include "backend/devices.h"

namespace lx::ops {

/// What an operator says about its result.
struct ResultSpec {
  Dims shape;
  DType dtype;
  Device device;
  /// The layout of a new result, slowest axis first. Row-major if empty.
  Dims axis_order = {};
  Contents contents = Contents::unspecified;
  /// Whether the primitive may write an element over the input element of the same index.
  bool works_in_place = false;
  /// Whether `out` may have another dtype of the same or a later kind.
  bool converts = false;
  const char* out_name = "out";

  Dims layout() const {
    return axis_order.empty() ? lx::axis_order(shape.size(), Order::row_major) : axis_order;
  }
};

using Inputs = std::initializer_list<const Array*>;

/// Where a result is written: a new array, the caller's `out`, or a temporary if `out` overlaps an
/// input. Making one does every check and allocation, so a refusal leaves `out` as it was.
class Output {
 public:
  Output(const std::optional<Array>& out, const ResultSpec& spec,
         std::span<const Array* const> inputs);

  const Array& array() const { return written_; }
  /// The result, once `array()` is filled.
  Array finish() const;

 private:
  std::optional<Array> overlapping_out_;
  Array written_;
};

/// Calls `fill(array)` unless the result is empty.
template <class Fill>
Array produce(const std::optional<Array>& out, const ResultSpec& spec,
              std::span<const Array* const> inputs, const Fill& fill) {
  const Output output(out, spec, inputs);
  if (output.array().size() > 0) fill(output.array());
  return output.finish();
}

template <class Fill>
Array produce(const std::optional<Array>& out, const ResultSpec& spec, Inputs inputs,
              const Fill& fill) {
  return produce(out, spec, std::span(inputs.begin(), inputs.size()), fill);
}

/// For operators that make an array from nothing.
ResultSpec new_array(const Dims& shape, DType dtype, Order order, std::optional<Device> device,
                     const std::optional<Array>& out);

/// With the dtype, device and layout of x.
ResultSpec laid_out_like(const Array& x, const Dims& shape);

/// For a result that is x with `length` elements along the axis, or flat. It is laid out like x.
ResultSpec resized(const Array& x, std::optional<int64_t> axis, int64_t length);

/// `dtype` if given, then that of `out`, then `by_default`.
DType result_dtype(std::optional<DType> dtype, const std::optional<Array>& out, DType by_default);

/// The dtype of a sum or a running sum.
DType sum_dtype(DType input, std::optional<DType> dtype, const std::optional<Array>& out);

/// The axis order of the first input that is not broadcast, if there is one.
Dims layout_like(std::span<const Array* const> inputs);

/// Refuses a read-only array, and readies any other to be written.
void check_writable(const Array& x, const char* name);

/// For an array that is writable.
void fill(const Array& x, const Scalar& value);

}  // namespace lx::ops
