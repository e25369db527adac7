#include "cuda/plan.h"

#include <bit>

#include "math/layout.h"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

/// A thread should have this much to do, to outweigh finding its place.
constexpr int64_t bytes_per_thread = 64;
/// Many times what the largest GPU runs at once, so the last wave hardly counts.
constexpr int64_t plenty_of_items = 16384;
/// The scratch that docs/cuda.md allows a reduction or a scan.
constexpr int64_t most_state_bytes = 64 << 20;

int64_t power_of_two_for(int64_t count) {
  return static_cast<int64_t>(
      std::bit_ceil(static_cast<uint64_t>(std::clamp<int64_t>(count, 1, block_threads))));
}

}  // namespace

Batch::Batch(const Lines& lead) : lines_(lead.count()) {
  const BatchAxes split = batch_axes(lead);
  axes_ = split.slower + split.faster;
  side_by_side_ = lead.array.shape().pick(split.faster).product();
}

Batch Batch::first(int64_t lines) const {
  Batch fewer = *this;
  fewer.lines_ = lines;
  fewer.side_by_side_ = std::min(side_by_side_, lines);
  return fewer;
}

Plan Batch::plan_with_pieces(int64_t length, int64_t piece_length, int64_t item_bytes) const {
  const int64_t longest = std::clamp<int64_t>(piece_length, 1, std::min(length, longest_piece));
  const int64_t group_size = std::min(block_threads / power_of_two_for(side_by_side_),
                                      power_of_two_for(longest / (bytes_per_thread / item_bytes)));
  return {lines_,
          length,
          longest,
          ceil_div(length, longest),
          narrow<int32_t>(group_size),
          narrow<int32_t>(block_threads / group_size),
          side_by_side_ > 1};
}

Plan Batch::plan(const Gpu& gpu, int64_t length, int64_t item_bytes) const {
  const int64_t piece_bytes =
      std::max(gpu.limits().piece_bytes / power_of_two_for(side_by_side_), bytes_per_thread);
  return plan_with_pieces(length, piece_bytes / item_bytes, item_bytes);
}

Plan Batch::plan_few_pieces(const Gpu& gpu, int64_t length, int64_t item_bytes,
                            int64_t state_bytes) const {
  const Plan usual = plan(gpu, length, item_bytes);
  const int64_t most =
      std::clamp<int64_t>(most_state_bytes / state_bytes / lines_, 1,
                          ceil_div(plenty_of_items * usual.tasks_per_item, lines_));
  return plan_with_pieces(length, Partition::at_most(most, length, usual.piece_length).size(),
                          item_bytes);
}

Plan Batch::plan_whole_blocks(const Gpu& gpu, int64_t length, int64_t item_bytes) const {
  const int64_t usual = std::max(gpu.limits().piece_bytes, bytes_per_thread) / item_bytes;
  const Partition few = Partition::at_most(ceil_div(plenty_of_items, lines_), length, usual);
  const int64_t piece_length = std::min(few.size(), longest_piece);
  return {lines_, length, piece_length, ceil_div(length, piece_length), block_threads, 1, false};
}

ElementwiseLines::ElementwiseLines(const Array& out, std::span<const Array> inputs)
    : shape_(out.shape()) {
  constexpr int64_t short_line = 32;
  const Dims axes = out.axis_order();
  const auto even_from = [&](int64_t split) {
    const auto is_even = [&](const Array& x) { return Layout(x, axes.from(split)).is_even(); };
    return is_even(out) && std::ranges::all_of(inputs, is_even);
  };
  int64_t split = 0;
  while (!even_from(split)) ++split;
  if (shape_.pick(axes.from(split)).product() < short_line) split = 0;
  batch_axes_ = axes.first(split);
  line_axes_ = axes.from(split);
}

Plan ElementwiseLines::plan(const Gpu& gpu, int64_t item_bytes) const {
  return Batch(shape_.pick(batch_axes_).product())
      .plan(gpu, shape_.pick(line_axes_).product(), item_bytes);
}

}  // namespace lx::cuda
