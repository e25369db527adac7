// A mask is followed in bands: some positions of its first axis, and all of the others. One pass
// counts each band, which tells where its results go.
#include <map>

#include "cpu/chunkwise/backend.h"
#include "math/map_op.h"
#include "runtime/progress.h"

namespace lx::cpu {
namespace {

/// Where the true elements of each band come among all of them.
class BandCounts {
 public:
  /// The mask's first axis is `axis` of the walk.
  BandCounts(const Backend& cpu, const ChunkWalk& walk, int64_t axis, const Array& mask) {
    const Preparation preparation;
    for (int64_t first = 0; first < mask.shape()[0];) {
      const Span band = walk.span_at(axis, first);
      int64_t count = 0;
      cpu.reduce({ReduceOp::any}, {sliced(mask, 0, first, band.end()), mask.rank()}, std::nullopt,
                 borrow(&count, DType::int64, {}));
      selected_[first] = {total_, count};
      total_ += count;
      first = band.end();
    }
  }

  int64_t total() const { return total_; }

  /// The part of the results for the band that starts there. `count` is what its driver found.
  Lines part(const Lines& results, int64_t first, int64_t count) const {
    const Span selected = selected_.at(first);
    if (count != selected.count) fail(Status::io_error, "the mask has changed while it was read");
    return {sliced(results.array, results.batch_rank(), selected.first, selected.end()), 1};
  }

  bool is_empty(int64_t first) const { return selected_.at(first).count == 0; }

 private:
  std::map<int64_t, Span> selected_;
  int64_t total_ = 0;
};

/// Boxes of x that have whole bands of its mask, if there are such.
std::optional<ChunkWalk> walk_by_bands(const Lines& x, const Array& mask) {
  if (x.depth == 0 || x.depth != mask.rank() || x.array.size() == 0) return std::nullopt;
  if (!reads_chunks(x.array) && !reads_chunks(mask)) return std::nullopt;
  const Array repeated = broadcast(mask, x.array.shape(), "mask");
  ChunkWalk walk({&x.array, &repeated}, {.whole = x.line_axes().from(1)});
  return walk.boxes_fit() ? std::optional(std::move(walk)) : std::nullopt;
}

/// Visits the boxes whose band, along `axis`, has something true.
void for_each_selecting(const ChunkWalk& walk, const Array& x, int64_t axis,
                        const BandCounts& counts, FunctionRef<void(const Box&)> visit) {
  std::optional<Box> box = walk.first_box(x.rank());
  const auto next = [&] {
    while (box && counts.is_empty(box->start[axis])) box = walk.box_after(*box);
    return box ? std::exchange(box, walk.box_after(*box)) : std::nullopt;
  };
  const WorkEstimate estimate(x.size());
  walk.run(next, visit);
}

}  // namespace

void ChunkwiseBackend::compact(const Lines& x, const Array& mask, LinesFor out) const {
  const std::optional<ChunkWalk> walk = walk_by_bands(x, mask);
  if (!walk) return CpuBackend::compact(readable_in_order(x), readable_in_order(mask), out);
  const int64_t axis = x.batch_rank();
  const BandCounts counts(*this, *walk, axis, mask);
  const Lines results = out(counts.total());
  for_each_selecting(*walk, x.array, axis, counts, [&](const Box& box) {
    CpuBackend::compact(box.of(x), box.from(axis).of(mask), [&](int64_t count) {
      return counts.part(box.first(axis).lines_of(results), box.start[axis], count);
    });
  });
}

void ChunkwiseBackend::expand(LinesFor values, const Array& mask, const Lines& x) const {
  CpuBackend::expand([&](int64_t count) { return readable_in_order(values(count)); },
                     readable_in_order(mask), x);
}

void ChunkwiseBackend::locate(const Array& x, LinesFor out) const {
  const std::optional<ChunkWalk> walk = walk_by_bands({x, x.rank()}, x);
  if (!walk) return CpuBackend::locate(readable_in_order(x), out);
  const BandCounts counts(*this, *walk, 0, x);
  const Lines indices = out(counts.total());
  for_each_selecting(*walk, x, 0, counts, [&](const Box& box) {
    int64_t start = box.start[0];
    Lines own = indices;
    CpuBackend::locate(box.of(x),
                       [&](int64_t count) { return own = counts.part(indices, start, count); });
    const Array rows = picked(own.array, 0, 0);
    const Array shift = broadcast(borrow(&start, DType::int64, {}), rows.shape(), "start");
    const MapInput terms[] = {{rows, DType::int64}, {shift, DType::int64}};
    CpuBackend::map(MapOp::add, terms, rows);
  });
}

}  // namespace lx::cpu
