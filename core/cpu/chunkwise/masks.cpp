// A mask is followed in bands: some positions of its first axis, and all of the others. One pass
// counts each band, which tells where its results go.
#include <map>

#include "cpu/chunkwise/backend.h"
#include "math/map_op.h"
#include "runtime/progress.h"
#include "source/chunk_cache.h"

namespace lx::cpu {
namespace {

class MaskBands {
 public:
  /// Makes the first pass. The mask has the shape of x's lines.
  MaskBands(const Backend& cpu, const Lines& x, const Array& mask)
      : x_(x), mask_(mask), axis_(x.batch_rank()) {
    const Array repeated = broadcast(mask, x.array.shape(), "mask");
    if (ChunkWalk::can_follow(x.array) && ChunkWalk::can_follow(mask))
      walk_.emplace(ChunkWalk({&x.array, &repeated}, {.whole = x.line_axes().from(1)}));
    if (walk_ && !walk_->boxes_fit()) walk_.reset();
    const int64_t length = mask.shape()[0];
    const Partition copies(length, chunk_cache::room() / 4 / (x.array.bytes() / length));

    const Preparation preparation;
    for (int64_t first = 0; first < length;) {
      const Span band = walk_ ? walk_->span_at(axis_, first) : copies[first / copies.size()];
      int64_t count = 0;
      cpu.reduce({ReduceOp::any}, {sliced(mask, 0, first, band.end()), mask.rank()}, std::nullopt,
                 borrow(&count, DType::int64, {}));
      if (count > 0) bands_[first] = {band, {total_, count}};
      total_ += count;
      first = band.end();
    }
  }

  /// Otherwise the ordinary driver does as well.
  static bool suit(const Lines& x, const Array& mask) {
    return x.depth > 0 && x.depth == mask.rank() && x.array.size() > 0 &&
           (reads_chunks(x.array) || reads_chunks(mask)) && !MergedAxis::in(x.array) &&
           !MergedAxis::in(mask);
  }

  int64_t total() const { return total_; }

  /// Calls `visit(box, its lines, its mask)` for those of the bands that have something true. If
  /// the chunks of a band do not fit, it gets copies, each of which takes a pass over them.
  void for_each(FunctionRef<void(const Box&, const Lines&, const Array&)> visit) const {
    const WorkEstimate estimate(x_.array.size(), walk_ ? 1 : 2);
    if (!walk_) {
      for (const auto& [first, band] : bands_) {
        Box box = Box::whole(x_.array.shape());
        box.start[axis_] = first;
        box.shape[axis_] = band.positions.count;
        const Array lines = copied_from_chunks(box.of(x_.array));
        visit(box, {lines, x_.depth},
              &x_.array == &mask_ ? lines : copied_from_chunks(box.from(axis_).of(mask_)));
      }
      return;
    }
    std::optional<Box> box = walk_->first_box(x_.array.rank());
    const auto next = [&] {
      while (box && !bands_.contains(box->start[axis_])) box = walk_->box_after(*box);
      return box ? std::exchange(box, walk_->box_after(*box)) : std::nullopt;
    };
    walk_->run(next,
               [&](const Box& each) { visit(each, each.of(x_), each.from(axis_).of(mask_)); });
  }

  /// The part of the results for a box. `count` is what its driver found.
  Lines part(const Lines& results, const Box& box, int64_t count) const {
    const Span selected = bands_.at(box.start[axis_]).selected;
    if (count != selected.count) fail(Status::io_error, "the mask has changed while it was read");
    return {sliced(results.array, results.batch_rank(), selected.first, selected.end()), 1};
  }

 private:
  struct Band {
    Span positions;
    /// Where its true elements come among all of them.
    Span selected;
  };

  const Lines& x_;
  const Array& mask_;
  int64_t axis_;
  std::optional<ChunkWalk> walk_;
  std::map<int64_t, Band> bands_;
  int64_t total_ = 0;
};

}  // namespace

void ChunkwiseBackend::compact(const Lines& x, const Array& mask, LinesFor out) const {
  if (!MaskBands::suit(x, mask))
    return CpuBackend::compact(readable_in_order(x), readable_in_order(mask), out);
  const MaskBands bands(*this, x, mask);
  const Lines results = out(bands.total());
  bands.for_each([&](const Box& box, const Lines& lines, const Array& part) {
    CpuBackend::compact(lines, part, [&](int64_t count) {
      return bands.part(box.first(x.batch_rank()).lines_of(results), box, count);
    });
  });
}

void ChunkwiseBackend::expand(LinesFor values, const Array& mask, const Lines& x) const {
  CpuBackend::expand([&](int64_t count) { return readable_in_order(values(count)); },
                     readable_in_order(mask), x);
}

void ChunkwiseBackend::locate(const Array& x, LinesFor out) const {
  const Lines all{x, x.rank()};
  if (!MaskBands::suit(all, x)) return CpuBackend::locate(readable_in_order(x), out);
  const MaskBands bands(*this, all, all.array);
  const Lines indices = out(bands.total());
  bands.for_each([&](const Box& box, const Lines& /*lines*/, const Array& part) {
    Lines own = indices;
    CpuBackend::locate(part, [&](int64_t count) { return own = bands.part(indices, box, count); });
    int64_t start = box.start[0];
    const Array rows = picked(own.array, 0, 0);
    const Array shift = broadcast(borrow(&start, DType::int64, {}), rows.shape(), "start");
    const MapInput terms[] = {{rows, DType::int64}, {shift, DType::int64}};
    CpuBackend::map(MapOp::add, terms, rows);
  });
}

}  // namespace lx::cpu
