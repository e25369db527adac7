#include "cpu/half_function.h"

#include <algorithm>
#include <numeric>

#include "math/map_op.h"

namespace lx::cpu {

WidenedFunction::WidenedFunction(MapLoop wide, DType half, DType result, int64_t arity)
    : wide_(wide),
      widen_(convert_kernel(half, DType::float32)),
      round_(result == DType::boolean ? nullptr : convert_kernel(DType::float32, half)),
      arity_(arity) {}

void WidenedFunction::operator()(const void* const* inputs, void* out, int64_t count) const {
  constexpr int64_t piece = 512;
  alignas(cache_line_bytes) float buffers[most_map_inputs][piece];
  const void* operands[most_map_inputs] = {};
  for (int64_t first = 0; first < count; first += piece) {
    const int64_t length = std::min(piece, count - first);
    for (int64_t i = 0; i < arity_; ++i) {
      widen_(static_cast<const uint16_t*>(inputs[i]) + first, buffers[i], length);
      operands[i] = buffers[i];
    }
    if (round_) {
      wide_(operands, buffers[0], length);
      round_(buffers[0], static_cast<uint16_t*>(out) + first, length);
    } else {
      wide_(operands, static_cast<Bool*>(out) + first, length);
    }
  }
}

TabulatedFunction::TabulatedFunction(const WidenedFunction& function) {
  std::iota(table_.data(), table_.data() + entries, uint16_t{0});
  const void* every_value = table_.data();
  function(&every_value, table_.data(), entries);
}

void TabulatedFunction::operator()(const void* const* inputs, void* out, int64_t count) const {
  const uint16_t* table = table_.data();
  const auto* values = static_cast<const uint16_t*>(inputs[0]);
  auto* results = static_cast<uint16_t*>(out);
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) results[i] = table[values[i]];
}

}  // namespace lx::cpu
