#include "cpu/map_kernel.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <numeric>

#include "runtime/memory.h"

namespace lx::cpu {
namespace {

constexpr int64_t half_values = 1 << 16;
/// From this many elements on, filling a table is a small part of the work that it saves.
constexpr int64_t worth_a_table = 8 * half_values;

MapLoop find_loop(MapOp op, DType first, DType last) {
  const MapLoop vectorized =
      traits(op).has(map_traits::costly) ? sleef_function(op, last) : nullptr;
  return vectorized ? vectorized : plain_function(op, first, last);
}

}  // namespace

MapKernel::MapKernel(MapOp op, DType first, DType last, int64_t elements)
    : arity_(traits(op).arity) {
  if (!is_half(last) || traits(op).has(map_traits::unwidened)) {
    loop_ = find_loop(op, first, last);
    return;
  }
  loop_ = find_loop(op, DType::float32, DType::float32);
  widen_ = convert_kernel(last, DType::float32);
  if (map_result(op, last) == last) round_ = convert_kernel(DType::float32, last);
  if (traits(op).has(map_traits::costly) && arity_ == 1 && elements >= worth_a_table)
    table_ = table_of(op, last);
}

void MapKernel::run_widened(const void* const* inputs, void* out, int64_t count) const {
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
      loop_(operands, buffers[0], length);
      round_(buffers[0], static_cast<uint16_t*>(out) + first, length);
    } else {
      loop_(operands, static_cast<Bool*>(out) + first, length);
    }
  }
}

void MapKernel::look_up(const void* input, void* out, int64_t count) const {
  const uint16_t* table = table_;
  const auto* values = static_cast<const uint16_t*>(input);
  auto* results = static_cast<uint16_t*>(out);
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) results[i] = table[values[i]];
}

const uint16_t* MapKernel::table_of(MapOp op, DType half) const {
  static constinit std::atomic<uint16_t*> tables[map_traits::by_op.size()][2] = {};
  std::atomic<uint16_t*>& kept = tables[static_cast<size_t>(op)][half == DType::bfloat16];
  uint16_t* table = kept;
  if (table) return table;
  auto made = std::make_unique<uint16_t[]>(half_values);
  std::iota(made.get(), made.get() + half_values, uint16_t{0});
  const void* every_value = made.get();
  run_widened(&every_value, made.get(), half_values);
  return kept.compare_exchange_strong(table, made.get()) ? made.release() : table;
}

}  // namespace lx::cpu
