// The first k of each box are contenders. When those are many, and at the end, the first k of them
// are kept.
#include "backend/devices.h"
#include "cpu/chunkwise/backend.h"
#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx::cpu {
namespace {

/// For some lines, while their boxes go by.
class Contenders {
 public:
  Contenders(const Dims& batch_shape, DType dtype, const KeyCodec& codec, int64_t k)
      : codec_(codec),
        k_(k),
        axis_(batch_shape.size()),
        values_(allocate(batch_shape + Dims{rounds * k}, dtype, Device{})),
        positions_(allocate(values_.shape(), DType::int64, Device{})) {}

  /// `part` is a box of `line_shape` on each line.
  void add(const Lines& x, const Box& part, const Dims& line_shape) {
    const int64_t found = std::min(k_, x.length());
    if (count_ + found > rounds * k_) keep_first();
    const Span room{count_, found};
    cpu_.topk(x, codec_, some(values_, room), some(positions_, room));
    for (const Span line : Partition(positions_.size(), rounds * k_)) {
      for (int64_t& position : std::span(numbers(positions_) + line.first + room.first, found))
        position = part.position_in(line_shape, position);
      checkpoint(found);
    }
    count_ += found;
    are_in_order_ = are_in_order_ && part.shape.from(1) == line_shape.from(1);
  }

  void finish(const Lines& values, const Lines& indices) {
    keep_first();
    cpu_.copy(some(values_, {0, k_}).array, values.array);
    cpu_.copy(some(positions_, {0, k_}).array, indices.array);
  }

 private:
  static constexpr int64_t rounds = 3;

  static int64_t* numbers(const Array& x) { return reinterpret_cast<int64_t*>(x.data()); }
  Lines some(const Array& x, Span places) const {
    return {sliced(x, axis_, places.first, places.end()), 1};
  }
  Lines new_lines(int64_t length, DType dtype) const {
    return {allocate(values_.shape().first(axis_) + Dims{length}, dtype, Device{}), 1};
  }

  /// Of equal values the earlier contender wins, so that must be the one at the lower position.
  void keep_first() {
    if (!are_in_order_) {
      const Lines order = new_lines(count_, DType::int64);
      cpu_.sort(some(positions_, {0, count_}), KeyCodec(DType::int64, Preference::smallest),
                nullptr, &order);
      keep(order);
    }
    const Lines places = new_lines(k_, DType::int64);
    cpu_.topk(some(values_, {0, count_}), codec_, new_lines(k_, values_.dtype()), places);
    keep(places);
  }

  void keep(const Lines& places) {
    for (const Array* all : {&values_, &positions_}) {
      const Lines kept = new_lines(places.length(), all->dtype());
      cpu_.gather_each(some(*all, {0, count_}), places, kept);
      cpu_.copy(kept.array, some(*all, {0, places.length()}).array);
    }
    count_ = places.length();
  }

  const CpuBackend cpu_{};
  const KeyCodec& codec_;
  int64_t k_;
  int64_t axis_;
  Array values_;
  Array positions_;
  int64_t count_ = 0;
  /// Whether each box has come after the earlier ones in the flat line.
  bool are_in_order_ = true;
};

}  // namespace

void ChunkwiseBackend::topk(const Lines& x, const KeyCodec& codec, const Lines& values,
                            const Lines& indices) const {
  if (!reads_chunks(x.array)) return CpuBackend::topk(x, codec, values, indices);
  if (const auto merged = MergedAxis::in(x.array)) {
    if (merged->is_line_axis(x)) return topk(merged->split(x), codec, values, indices);
    return topk(merged->split(x), codec, merged->split(values), merged->split(indices));
  }
  const int64_t rank = x.batch_rank();
  const Dims line_shape = x.array.shape().from(rank);
  std::optional<Contenders> contenders;
  ChunkWalk({&x.array}, {.long_axes = x.line_axes()}).run([&](const Box& box) {
    const Box batch = box.first(rank);
    const Box part = box.from(rank);
    if (part.shape == line_shape)
      return CpuBackend().topk(box.of(x), codec, batch.lines_of(values), batch.lines_of(indices));
    if (!contenders) contenders.emplace(batch.shape, x.dtype(), codec, values.length());
    contenders->add(box.of(x), part, line_shape);
    if (!part.ends(line_shape)) return;
    contenders->finish(batch.lines_of(values), batch.lines_of(indices));
    contenders.reset();
  });
}

}  // namespace lx::cpu
