#include <algorithm>

#include "cpu/chunkwise/backend.h"
#include "runtime/progress.h"

namespace lx::cpu {

void ChunkwiseBackend::copy(const Array& x, const Array& out) const {
  if (!reads_chunks(x) || x.size() == 0) return CpuBackend::copy(x, out);
  if (const auto merged = MergedAxis::in(x)) return copy(merged->split(x), merged->split(out));
  if (const auto cut = whole_rows_in(x)) {
    const auto [axis, rows] = *cut;
    const WorkEstimate estimate(x.size());
    for (const Span part :
         {Span{0, rows.first}, rows, Span{rows.end(), x.shape()[axis] - rows.end()}}) {
      if (part.count > 0)
        copy(sliced(x, axis, part.first, part.end()), sliced(out, axis, part.first, part.end()));
    }
    return;
  }
  // In x's own order, which is the file's.
  const Dims axes = x.axis_order();
  const Array source = permuted(x, axes);
  const Array target = permuted(out, axes);
  ChunkWalk({&source}).run(
      [&](const Box& box) { CpuBackend::copy(box.of(source), box.of(target)); });
}

void ChunkwiseBackend::map(MapOp op, std::span<const MapInput> inputs, const Array& out) const {
  if (std::ranges::none_of(inputs, reads_chunks, &MapInput::array))
    return CpuBackend::map(op, inputs, out);
  copy(fused(op, inputs, out.axis_order()), out);
}

void ChunkwiseBackend::histogram(const Array& x, const Bins& bins, const Array* weights,
                                 const Array& out) const {
  const Array& second = weights ? *weights : x;
  if (!reads_chunks(x) && !reads_chunks(second))
    return CpuBackend::histogram(x, bins, weights, out);
  if (const auto merged = MergedAxis::in(reads_chunks(x) ? x : second)) {
    const Array split = merged->split(second);
    return histogram(merged->split(x), bins, weights ? &split : nullptr, out);
  }
  const ChunkWalk walk = weights ? ChunkWalk({&x, weights}) : ChunkWalk({&x});
  walk.run([&](const Box& box) {
    const Array part = box.of(second);
    CpuBackend::histogram(box.of(x), bins, weights ? &part : nullptr, out);
  });
}

void ChunkwiseBackend::search(const Lines& sorted, const Lines& values, bool after_equals,
                              const Lines& out) const {
  const Lines in_memory{copied_from_chunks(sorted.array), sorted.depth};
  if (!reads_chunks(values.array)) return CpuBackend::search(in_memory, values, after_equals, out);
  ChunkWalk({&values.array}).run([&](const Box& box) {
    CpuBackend::search(box.first(values.batch_rank()).lines_of(in_memory), box.of(values),
                       after_equals, box.of(out));
  });
}

}  // namespace lx::cpu
