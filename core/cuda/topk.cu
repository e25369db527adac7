// A radix select finds a cut; every key below it is chosen, and the first so many that equal it.
// For a small k, one read keeps the lowest key of each group, and only the k best groups go on.
// Of a deferred line, only those are computed a second time.
#include "cuda/backend.h"
#include "cuda/evaluate.h"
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
        marks.set(field.is_gathered ? field.position_of(line, position) : position, 1);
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
    if (plan.pieces > 1) scan_lines(gpu, Batch(2 * lines), plan.pieces, Input(sums), sums);
    launch(gpu, Collect<K, floats>{plan, field, k, cuts, tallies.data(), true, picks, mask});
  });
}

/// Turns places among gathered groups into positions.
struct RestorePositions {
  Plan plan;
  Field field;
  Operand indices;

  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    const Line<int64_t> line(indices, coord.line);
    coord.for_each_run<1>(
        [&](int64_t j, int) { line.set(j, field.position_of(coord.line, line.get(j))); });
  }
};

bool is_for_sorting(const Gpu& gpu, const SortJob& job) {
  return job.length <= longest_block_sort(gpu) || (!job.mask.data && job.kept > job.length / 2);
}

/// If x is deferred there are groups, and the job has no x of its own.
void select_lines(const Gpu& gpu, const Batch& batch, const Input& x, const SortJob& whole,
                  int64_t group_size) {
  if (is_for_sorting(gpu, whole)) return sort_lines(gpu, batch.lines(), whole);
  const int64_t k = whole.kept;
  const bool marks = whole.mask.data != nullptr;
  const int64_t item = item_bytes(x.as);
  const int64_t group_count = group_size > 0 ? ceil_div(whole.length, group_size) : 0;
  const int64_t gathered_length = x.is_deferred() ? k * group_size : 0;
  const Partition batches(batch.lines(), gpu.limits().batch_items / 4 /
                                             (digit_bins + group_count + gathered_length + k));
  const DeviceBuffer<std::byte> lowest_keys(gpu, batches.size() * group_count * item);
  const DeviceBuffer<std::byte> gathered(gpu, batches.size() * gathered_length * item);
  const DeviceBuffer<int64_t> groups(gpu, group_size > 0 ? batches.size() * k : 0);
  const DeviceBuffer<int64_t> picks(gpu, marks ? 0 : batches.size() * k);
  for (const Span lines : batches) {
    gpu.poll();
    SortJob job = whole.from_line(lines.first);
    const Input source = x.from_line(lines.first);
    Field field{job.x, job.codec, job.length};
    if (group_size > 0) {
      const Operand leaders = Operand::matrix(lowest_keys.data(), bits_dtype(x.as), group_count);
      rank_pieces(gpu, batch.first(lines.count).plan_with_pieces(job.length, group_size, item),
                  source, job.codec, leaders);
      choose(gpu, lines.count, {leaders, KeyCodec(), group_count}, k, groups.data(), {});
      field.groups = groups.data();
      field.groups_each = k;
      field.group_shift = bit_width(group_size) - 1;
    }
    if (x.is_deferred()) {
      job.x = field.x = Operand::matrix(gathered.data(), x.as, gathered_length);
      field.is_gathered = true;
      evaluate_pieces(gpu, Batch(lines.count).plan_with_pieces(gathered_length, group_size, item),
                      source, field.x, {field.groups, job.length});
    }
    choose(gpu, lines.count, field, k, marks ? nullptr : picks.data(), job.mask);
    if (marks) continue;
    job.length = k;
    job.picks = picks.data();
    sort_lines(gpu, lines.count, job);
    if (field.is_gathered)
      launch(gpu, RestorePositions{Batch(lines.count).plan(gpu, k, bytes_of<int64_t>), field,
                                   job.indices});
  }
}

/// Fills in the job's x. Where groups would rule out little, deferred lines are computed in
/// batches.
void select_from(const Gpu& gpu, const Batch& batch, const Lines& lines, SortJob job) {
  const Input x = batch.input(gpu, lines, ranked_as(lines.dtype()));
  const int64_t group_size =
      is_for_sorting(gpu, job) ? 0 : std::min(topk_group_size(job.length, job.kept), longest_piece);
  if (!x.is_deferred()) job.x = x.operand();
  if (!x.is_deferred() || group_size > 0) return select_lines(gpu, batch, x, job, group_size);

  const Partition batches(batch.lines(), gpu.limits().batch_items / 4 / job.length);
  const DeviceBuffer<std::byte> elements(gpu, batches.size() * job.length * item_bytes(x.as));
  for (const Span some : batches) {
    SortJob part = job.from_line(some.first);
    part.x = Operand::matrix(elements.data(), x.as, job.length);
    evaluate_pieces(gpu, batch.first(some.count).plan(gpu, job.length, bytes_of<uint32_t>),
                    x.from_line(some.first), part.x);
    select_lines(gpu, Batch(some.count), Input(part.x), part, 0);
  }
}

}  // namespace

void CudaBackend::topk(const Lines& x, const KeyCodec& codec, const Lines& values,
                       const Lines& indices) const {
  const Batch batch(x);
  SortJob job{{}, codec, x.length(), values.length()};
  job.values = batch.operand(values, ranked_as(x.dtype()));
  job.indices = batch.operand(indices, DType::int64);
  select_from(gpu_, batch, x, job);
}

void CudaBackend::topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                            const Lines& mask) const {
  const Batch batch(x);
  SortJob job{{}, codec, x.length(), k};
  job.mask = batch.operand(mask, DType::boolean);
  clear(mask.array);
  select_from(gpu_, batch, x, job);
}

}  // namespace lx::cuda
