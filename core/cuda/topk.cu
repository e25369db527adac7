// A radix select finds a cut; every key below it is chosen, and the first so many that equal it.
// For a small k, one read keeps the lowest key of each group, and only the k best groups go on.
#include "cuda/backend.h"
#include "cuda/pieces.h"
#include "cuda/radix_select.cuh"
#include "cuda/sort.h"
#include "math/topk_groups.h"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

/// Runs twice: to count each piece's keys below the cut and at it, and then, with those counts
/// summed along the line, to write out the chosen positions in rising order.
template <class K, bool floats>
struct Collect {
  Plan plan;
  Field field;
  int64_t k;
  const Cut* cuts;
  int64_t* tallies;
  bool emits;
  int64_t* picks;
  Operand mask;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Cut cut = cuts[coord.line];
    int64_t* below_tally = tallies + 2 * coord.line * plan.pieces + coord.piece;
    int64_t* tied_tally = below_tally + plan.pieces;
    const bool continues = emits && coord.piece > 0;
    int64_t below = continues ? below_tally[-1] : 0;
    int64_t tied = continues ? tied_tally[-1] : 0;
    if (emits && *below_tally == below && (*tied_tally == tied || tied >= cut.remaining)) return;

    const Line<uint8_t> marks(mask, coord.line);
    for_each_keys<K, floats>(field, coord, [&](int64_t position, const Packet<K>& keys, int count) {
      unsigned both = 0;  // below in the low half, and tied in the high
#pragma unroll
      for (int i = 0; i < packet_items<K>; ++i) {
        if (i < count && keys[i] <= cut.key) both += keys[i] < cut.key ? 1 : 1 << 16;
      }
      if (emits) {
        const auto [before, total] = coord.sum(both);
        emit(coord.line, marks, cut, position, keys, both > 0 ? count : 0,
             below + (before & 0xffff), tied + (before >> 16));
        both = total;
      }
      below += both & 0xffff;
      tied += both >> 16;
    });
    if (emits) return;
    below = coord.sum(below).total;
    tied = coord.sum(tied).total;
    if (!coord.leads()) return;
    *below_tally = below;
    *tied_tally = tied;
  }

  __device__ void emit(int64_t line, const Line<uint8_t>& marks, Cut cut, int64_t position,
                       const Packet<K>& keys, int count, int64_t below, int64_t tied) const {
    unsigned chosen = 0;
    int64_t slot = below + std::min(tied, cut.remaining);
#pragma unroll
    for (int i = 0; i < packet_items<K>; ++i) {
      if (i < count && (keys[i] < cut.key || (keys[i] == cut.key && tied++ < cut.remaining)))
        chosen |= 1U << i;
    }
    for (; chosen != 0; chosen >>= 1, ++position) {
      if ((chosen & 1) == 0) continue;
      if (picks) {
        picks[line * k + slot++] = position;
      } else {
        marks.set(position, 1);
      }
    }
  }
};

/// Writes the positions of each line's first k to `picks`, or else marks them.
void choose(const Gpu& gpu, int64_t lines, const Field& field, int64_t k, int64_t* picks,
            const Operand& mask) {
  const Plan plan = Batch(lines).plan_whole_blocks(gpu, field.length(), field.x.seen_bytes);
  const CutFinder<1> finder(gpu, lines);
  Operand last_rank;
  last_rank.constant = k - 1;
  const DeviceBuffer<int64_t> tallies(gpu, 2 * lines * plan.pieces);
  with_key_type(field.x.as, [&]<class K, bool floats>(KeyType<K, floats>) {
    const Cut* cuts = finder.find<K, floats>(plan, field, last_rank, {0, 1});
    launch(gpu, Collect<K, floats>{plan, field, k, cuts, tallies.data(), false, picks, mask});
    const Operand sums = Operand::matrix(tallies.data(), DType::int64, plan.pieces);
    if (plan.pieces > 1) scan_lines(gpu, Batch(2 * lines), plan.pieces, sums, sums);
    launch(gpu, Collect<K, floats>{plan, field, k, cuts, tallies.data(), true, picks, mask});
  });
}

void select_lines(const Gpu& gpu, const Batch& batch, const SortJob& whole) {
  const int64_t k = whole.kept;
  const bool marks = whole.mask.data != nullptr;
  if (whole.length <= digit_bins / 4 || (!marks && k > whole.length / 2))
    return sort_lines(gpu, batch.lines(), whole);

  const int64_t group_size = topk_group_size(whole.length, k);
  const int64_t group_count = group_size > 0 ? ceil_div(whole.length, group_size) : 0;
  const Partition batches(batch.lines(),
                          gpu.limits().batch_items / 4 / (digit_bins + group_count + k));
  const DeviceBuffer<std::byte> lowest_keys(gpu, batches.size() * group_count * whole.x.seen_bytes);
  const DeviceBuffer<int64_t> groups(gpu, group_size > 0 ? batches.size() * k : 0);
  const DeviceBuffer<int64_t> picks(gpu, marks ? 0 : batches.size() * k);
  for (const Span lines : batches) {
    gpu.poll();
    SortJob job = whole.from_line(lines.first);
    Field field{job.x, job.codec, job.length};
    if (group_size > 0) {
      const Operand leaders =
          Operand::matrix(lowest_keys.data(), bits_dtype(job.x.as), group_count);
      rank_pieces(
          gpu, batch.first(lines.count).plan_with_pieces(job.length, group_size, job.x.seen_bytes),
          job.x, job.codec, leaders);
      choose(gpu, lines.count, {leaders, KeyCodec(), group_count}, k, groups.data(), {});
      field.groups = groups.data();
      field.groups_each = k;
      field.group_shift = bit_width(group_size) - 1;
    }
    choose(gpu, lines.count, field, k, marks ? nullptr : picks.data(), job.mask);
    if (marks) continue;
    job.length = k;
    job.picks = picks.data();
    sort_lines(gpu, lines.count, job);
  }
}

}  // namespace

void CudaBackend::topk(const Lines& x, const KeyCodec& codec, const Lines& values,
                       const Lines& indices) const {
  const Batch batch(x);
  const DType dtype = ranked_as(x.dtype());
  SortJob job{batch.operand(x, dtype), codec, x.length(), values.length()};
  job.values = batch.operand(values, dtype);
  job.indices = batch.operand(indices, DType::int64);
  select_lines(gpu_, batch, job);
}

void CudaBackend::topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                            const Lines& mask) const {
  const Batch batch(x);
  SortJob job{batch.operand(x, ranked_as(x.dtype())), codec, x.length(), k};
  job.mask = batch.operand(mask, DType::boolean);
  clear(mask.array);
  select_lines(gpu_, batch, job);
}

}  // namespace lx::cuda
