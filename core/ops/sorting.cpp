#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"

namespace lx::ops {
namespace {

KeyCodec codec_of(const Array& x, bool largest_first,
                  const std::optional<Scalar>& skip = std::nullopt) {
  return {x.dtype(), largest_first ? Preference::largest : Preference::smallest,
          missing_in(x.dtype(), skip)};
}

void check_k(int64_t k, const Axis& axis) {
  if (k < 0 || k > axis.length()) fail(Status::out_of_range, "k is ", k, ", but ", axis);
}

}  // namespace

std::array<Array, 2> topk(const Array& x, int64_t k, std::optional<int64_t> axis, bool largest,
                          const std::optional<Scalar>& skip, const std::optional<Array>& out_values,
                          const std::optional<Array>& out_indices) {
  const Axis along(x, axis);
  check_k(k, along);
  const KeyCodec codec = codec_of(x, largest, skip);
  const Dims shape = along.shape_with({k});
  const Output values(
      out_values,
      {.shape = shape, .dtype = x.dtype(), .device = x.device(), .out_name = "out_values"},
      std::array{&x});
  const Output indices(
      out_indices,
      {.shape = shape, .dtype = DType::int64, .device = x.device(), .out_name = "out_indices"},
      std::array{&x, &values.array()});
  if (values.array().size() > 0) {
    backend(x).topk(along.lines_of(x), codec, along.lines_of(values.array()),
                    along.lines_of(indices.array()));
  }
  return {values.finish(), indices.finish()};
}

Array topk_mask(const Array& x, int64_t k, std::optional<int64_t> axis, bool largest,
                const std::optional<Scalar>& skip, const std::optional<Array>& out) {
  const Axis along(x, axis);
  check_k(k, along);
  const KeyCodec codec = codec_of(x, largest, skip);
  return produce(out, {x.shape(), DType::boolean, x.device()}, {&x}, [&](const Array& mask) {
    if (k == 0) return backend(x).clear(mask);
    backend(x).topk_mask(along.lines_of(x), codec, k, along.lines_of(mask));
  });
}

Array sort(const Array& x, std::optional<int64_t> axis, bool descending,
           const std::optional<Array>& out) {
  const Axis along(x, axis);
  return produce(out, {along.shape_with({along.length()}), x.dtype(), x.device()}, {&x},
                 [&](const Array& result) {
                   const Lines values = along.lines_of(result);
                   backend(x).sort(along.lines_of(x), codec_of(x, descending), &values, nullptr);
                 });
}

Array argsort(const Array& x, std::optional<int64_t> axis, bool descending,
              const std::optional<Array>& out) {
  const Axis along(x, axis);
  return produce(out, {along.shape_with({along.length()}), DType::int64, x.device()}, {&x},
                 [&](const Array& result) {
                   const Lines indices = along.lines_of(result);
                   backend(x).sort(along.lines_of(x), codec_of(x, descending), nullptr, &indices);
                 });
}

}  // namespace lx::ops
