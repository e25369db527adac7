// Work that follows a mask. One read of the mask counts each piece, and a scan of the counts tells
// every block where its results start. A block then lists the true places of a stretch in shared
// memory, so that all its threads move elements, and write them side by side.
#include "cuda/backend.h"
#include "cuda/pieces.h"
#include "cuda/thread_coord.cuh"

namespace lx::cuda {
namespace {

constexpr int stretch = block_threads * packet_items<Bool>;

/// Calls `action(line, position, rank among the true positions)`.
template <class Action>
struct FollowMask {
  Plan mask_plan;
  Operand mask;
  const int64_t* totals;  // through each piece
  int64_t lines;
  int lines_per_item;
  bool across;
  Action action;

  __device__ void operator()(int64_t item) const {
    __shared__ uint16_t places[stretch];
    const ThreadCoord coord(mask_plan, item % mask_plan.pieces);
    const int64_t first_line = item / mask_plan.pieces * lines_per_item;
    const auto line_count = static_cast<int>(std::min<int64_t>(lines_per_item, lines - first_line));
    int64_t rank = coord.piece > 0 ? totals[coord.piece - 1] : 0;
    if (totals[coord.piece] == rank) return;

    const Line<uint8_t> truths(mask, 0);
    coord.for_each_step<packet_items<Bool>>([&](int64_t first, int count) {
      Packet<uint8_t> packet;
      if (count > 0) packet = truths.load(first, count);
      int own = 0;
#pragma unroll
      for (int i = 0; i < packet_items<Bool>; ++i) own += i < count && packet[i] != 0;
      auto [next, found] = coord.sum(own);
      const int own_place = coord.slot * packet_items<Bool>;
#pragma unroll
      for (int i = 0; i < packet_items<Bool>; ++i) {
        if (i < count && packet[i] != 0) places[next++] = static_cast<uint16_t>(own_place + i);
      }
      __syncthreads();
      for (int pair = coord.slot; pair < found * line_count; pair += block_threads) {
        const int line = line_count == 1 ? 0 : across ? pair % line_count : pair / found;
        const int j = line_count == 1 ? pair : across ? pair / line_count : pair % found;
        action(first_line + line, first - own_place + places[j], rank + j);
      }
      rank += found;
      __syncthreads();
    });
  }
};

template <class Action>
void follow_mask(const Gpu& gpu, const Array& mask, const Batch& batch, const Action& action) {
  const Operand truths = Operand::flat(mask, DType::boolean);
  // Each byte of the mask stands for an element or a row, so its pieces are shorter than usual.
  const Plan plan = Batch(1).plan_whole_blocks(gpu, mask.size(), 4);
  const DeviceBuffer<int64_t> totals(gpu, plan.pieces);
  const Operand counts = Operand::matrix(totals.data(), DType::uint64, plan.pieces);
  sum_pieces(gpu, plan, Input(truths), counts);
  if (plan.pieces > 1) scan_lines(gpu, Batch(1), plan.pieces, Input(counts), counts);

  const int64_t lines_per_item =
      std::max(std::min<int64_t>(batch.side_by_side(), block_threads), stretch / mask.size());
  launch(gpu, ceil_div(batch.lines(), lines_per_item) * plan.pieces,
         FollowMask<Action>{plan, truths, totals.data(), batch.lines(), narrow<int>(lines_per_item),
                            batch.side_by_side() > 1, action});
}

template <class K>
struct Compact {
  Operand x;
  Operand out;
  __device__ void operator()(int64_t line, int64_t position, int64_t rank) const {
    Line<K>(out, line).set(rank, Line<K>(x, line).get(position));
  }
};

template <class K>
struct Expand {
  Operand values;
  Operand x;
  __device__ void operator()(int64_t line, int64_t position, int64_t rank) const {
    Line<K>(x, line).set(position, Line<K>(values, line).get(rank));
  }
};

struct Locate {
  Operand out;
  int64_t last_axis;
  int64_t extents[max_rank];
  __device__ void operator()(int64_t /*line*/, int64_t position, int64_t rank) const {
    for (int64_t axis = last_axis; axis > 0; position /= extents[axis--]) {
      Line<int64_t>(out, axis).set(rank, position % extents[axis]);
    }
    Line<int64_t>(out, 0).set(rank, position);
  }
};

int64_t count_true(const Backend& device, const Array& mask) {
  int64_t count = 0;
  if (mask.size() == 0) return count;
  const Backend::Memory memory = device.allocate(sizeof count, Contents::unspecified);
  const Array total(memory.storage, memory.data, DType::int64, {}, {});
  device.reduce({ReduceOp::count}, Lines::along(mask, mask.axis_order()), Missing(0), total);
  device.transfer(total, borrow(&count, DType::int64, {}));
  return count;
}

}  // namespace

void CudaBackend::compact(const Lines& x, const Array& mask, LinesFor out_for) const {
  const Lines out = out_for(count_true(*this, mask));
  if (out.array.size() == 0) return;
  const Batch batch(x);
  with_bits(x.dtype(), [&]<class K>(K) {
    follow_mask(gpu_, mask, batch,
                Compact<K>{batch.operand(x, x.dtype()), batch.operand(out, x.dtype())});
  });
}

void CudaBackend::expand(LinesFor values_for, const Array& mask, const Lines& x) const {
  const Lines values = values_for(count_true(*this, mask));
  if (values.array.size() == 0) return;
  const Batch batch(x);
  with_bits(x.dtype(), [&]<class K>(K) {
    follow_mask(gpu_, mask, batch,
                Expand<K>{batch.operand(values, x.dtype()), batch.operand(x, x.dtype())});
  });
}

void CudaBackend::locate(const Array& x, LinesFor out_for) const {
  const Array out = out_for(count_true(*this, x)).array;
  if (out.size() == 0) return;
  Locate action{{out, {0}, {1}, DType::int64}, x.rank() - 1, {}};
  std::ranges::copy(x.shape(), action.extents);
  follow_mask(gpu_, x, Batch(1), action);
}

}  // namespace lx::cuda
