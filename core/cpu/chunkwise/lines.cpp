#include "cpu/chunkwise/backend.h"
#include "math/reduction.h"
#include "runtime/progress.h"
#include "source/chunk_cache.h"

namespace lx::cpu {
namespace {

/// Copies as many lines at a time as the budget allows, which takes a pass over their chunks each.
void for_each_copy_of_lines(const Lines& x, const Box& batch, LinesVisitor visit) {
  const Lines lines = batch.lines_of(x);
  if (lines.count() == 1) return visit(batch, readable_in_order(lines));
  if (lines.array.bytes() <= chunk_cache::room() / 2)
    return visit(batch, {copied_from_chunks(lines.array), x.depth});
  const int64_t longest = std::ranges::max_element(batch.shape) - batch.shape.begin();
  Box half = batch;
  half.shape[longest] /= 2;
  for_each_copy_of_lines(x, half, visit);
  half.start[longest] += half.shape[longest];
  half.shape[longest] = batch.shape[longest] - half.shape[longest];
  for_each_copy_of_lines(x, half, visit);
}

/// Whether each element of one dtype is another element of the second.
bool holds_exactly(DType from, DType to) {
  return from == to || (!is_float(from) && is_integer(to) && item_bytes(to) >= item_bytes(from));
}

}  // namespace

void for_each_box_of_lines(const Lines& x, LinesVisitor visit) {
  const Box all = Box::whole(x.batch_shape());
  if (!reads_chunks(x.array) || x.array.size() == 0) return visit(all, x);
  if (ChunkWalk::can_follow(x.array)) {
    const ChunkWalk walk({&x.array}, {.whole = x.line_axes()});
    if (walk.boxes_fit())
      return walk.run([&](const Box& box) { visit(box.first(x.batch_rank()), box.of(x)); });
  }
  const WorkEstimate estimate(x.array.size(), 4);
  for_each_copy_of_lines(x, all, visit);
}

/// The result has room for the elements, so they are copied there first, and scanned in place.
void ChunkwiseBackend::scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const {
  if (!reads_chunks(x.array)) return CpuBackend::scan(op, x, missing, out);
  const bool is_the_same =
      holds_exactly(x.dtype(), out.dtype()) || (!missing && scanned_as(out.dtype()) == out.dtype());
  const std::optional<Array> room = reshaped(out.array, x.array.shape());
  if (!is_the_same || !room) return CpuBackend::scan(op, readable_in_order(x), missing, out);
  const WorkEstimate estimate(x.array.size(), 3);
  copy(x.array, *room);
  if (missing) missing = convert_bits(*missing, x.dtype(), out.dtype());
  CpuBackend::scan(op, out, missing, out);
}

void ChunkwiseBackend::softmax(const Lines& x, bool logarithm, const Lines& out) const {
  if (!reads_chunks(x.array)) return CpuBackend::softmax(x, logarithm, out);
  if (x.dtype() != out.dtype() && statistic_dtype(x.dtype()) != out.dtype())
    return CpuBackend::softmax(readable_in_order(x), logarithm, out);
  const WorkEstimate estimate(x.array.size(), 3);
  copy(x.array, out.array);
  CpuBackend::softmax(out, logarithm, out);
}

void ChunkwiseBackend::topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                                 const Lines& mask) const {
  for_each_box_of_lines(x, [&](const Box& batch, const Lines& lines) {
    CpuBackend::topk_mask(lines, codec, k, batch.lines_of(mask));
  });
}

void ChunkwiseBackend::sort(const Lines& x, const KeyCodec& codec, const Lines* values,
                            const Lines* indices) const {
  if (!reads_chunks(x.array)) return CpuBackend::sort(x, codec, values, indices);
  for_each_box_of_lines(x, [&](const Box& batch, const Lines& lines) {
    const Lines own_values = batch.lines_of(values ? *values : x);
    const Lines own_indices = batch.lines_of(indices ? *indices : x);
    CpuBackend::sort(lines, codec, values ? &own_values : nullptr,
                     indices ? &own_indices : nullptr);
  });
}

void ChunkwiseBackend::nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                           const Lines& out) const {
  for_each_box_of_lines(x, [&](const Box& batch, const Lines& lines) {
    CpuBackend::nth(lines, codec, batch.lines_of(ranks), batch.lines_of(out));
  });
}

void ChunkwiseBackend::insert(const Lines& x, const SortedPositions& before, const Lines& values,
                              const Lines& out) const {
  const Lines inserted = readable_in_order(values);
  for_each_box_of_lines(x, [&](const Box& batch, const Lines& lines) {
    CpuBackend::insert(lines, before, batch.lines_of(inserted), batch.lines_of(out));
  });
}

void ChunkwiseBackend::remove(const Lines& x, const SortedPositions& positions,
                              const Lines& out) const {
  for_each_box_of_lines(x, [&](const Box& batch, const Lines& lines) {
    CpuBackend::remove(lines, positions, batch.lines_of(out));
  });
}

void ChunkwiseBackend::repeat(const Lines& x, int64_t first, const Array& ends,
                              const Lines& out) const {
  // Only the chunks of these positions are needed.
  const bool slices = x.depth == 1;
  const Lines part =
      slices ? Lines{sliced(x.array, x.batch_rank(), first, first + ends.size()), 1} : x;
  for_each_box_of_lines(part, [&](const Box& batch, const Lines& lines) {
    CpuBackend::repeat(lines, slices ? 0 : first, ends, batch.lines_of(out));
  });
}

void ChunkwiseBackend::scatter_each(ScatterOp op, const Lines& values, const Lines& indices,
                                    const Lines& x) const {
  const Lines positions = readable_in_order(indices);
  for_each_box_of_lines(values, [&](const Box& batch, const Lines& lines) {
    const bool are_shared = positions.batch_rank() == 0;
    CpuBackend::scatter_each(op, lines, are_shared ? positions : batch.lines_of(positions),
                             batch.lines_of(x));
  });
}

}  // namespace lx::cpu
