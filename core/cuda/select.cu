// Radix select, for many lines at once and with no word back to the host. A histogram of each 11
// bits narrows down a cut; every key below it is chosen, and the first so many that equal it.
// For a small k, one read keeps the lowest key of each group, and only the k best groups go on.
#include "cuda/backend.h"
#include "cuda/pieces.h"
#include "cuda/seat.cuh"
#include "cuda/sort.h"
#include "exec/cuts.h"
#include "exec/shortlist.h"

namespace lx::cuda {
namespace {

constexpr int digit_bits = 11;
constexpr int bins = 1 << digit_bits;
using Counter = unsigned long long;  // the type that atomicAdd takes

/// The elements that are in the running: whole lines, or k groups from each.
struct Field {
  Operand x;
  Ranking ranking;
  int64_t line_length;
  const int64_t* groups = nullptr;
  int group_shift = 0;

  int64_t length(int64_t k) const { return groups ? k << group_shift : line_length; }
};

struct Cut {
  uint64_t key;       // the digits settled so far
  int64_t remaining;  // how many are wanted of those that have them
};

/// Calls `visit(position, keys, count)` in steps that the whole block takes together.
template <class K, bool floats, class Visitor>
__device__ void for_each_keys(const Field& field, const Seat& seat, int64_t k,
                              const Visitor& visit) {
  const Line<K> line(field.x, seat.line);
  seat.for_each_step<packet_items<K>>([&](int64_t position, int count) {
    if (field.groups && count > 0) {
      const int64_t group = position >> field.group_shift;
      position += (field.groups[seat.line * k + group] - group) * (int64_t{1} << field.group_shift);
      count = static_cast<int>(std::clamp<int64_t>(field.line_length - position, 0, count));
    }
    Packet<K> keys;
    if (count > 0) keys = line.load(position, count);
#pragma unroll
    for (int i = 0; i < packet_items<K>; ++i) keys.set(i, field.ranking.key<floats>(keys[i]));
    visit(position, keys, count);
  });
}

template <class K, bool floats>
struct Histogram {
  Plan plan;
  Field field;
  int64_t k;
  int shift;
  uint64_t settled;  // the bits above this digit
  const Cut* cuts;
  Counter* counts;

  __device__ void operator()(int64_t item) const {
    __shared__ unsigned local[bins];
    const Seat seat(plan, item);
    for (int bin = seat.slot; bin < bins; bin += block_threads) local[bin] = 0;
    __syncthreads();

    // Runs of one digit are common, and would queue up at one counter.
    const uint64_t prefix = cuts[seat.line].key;
    unsigned run_bin = 0;
    unsigned run = 0;
    for_each_keys<K, floats>(field, seat, k, [&](int64_t, const Packet<K>& keys, int count) {
#pragma unroll
      for (int i = 0; i < packet_items<K>; ++i) {
        if (i >= count || (keys[i] & settled) != prefix) continue;
        const auto bin = static_cast<unsigned>((keys[i] & ~settled) >> shift);
        if (bin != run_bin && run > 0) atomicAdd(&local[run_bin], std::exchange(run, 0));
        run_bin = bin;
        ++run;
      }
    });
    if (run > 0) atomicAdd(&local[run_bin], run);
    __syncthreads();

    for (int bin = seat.slot; bin < bins; bin += block_threads) {
      if (local[bin] > 0) atomicAdd(&counts[seat.line * bins + bin], Counter{local[bin]});
    }
    __syncthreads();
  }
};

/// Settles a digit of each line's cut, and clears the counts for the next.
struct PickDigit {
  Plan plan;
  int64_t k;
  int shift;
  bool is_first;
  Cut* cuts;
  Counter* counts;

  __device__ void operator()(int64_t item) const {
    constexpr int per_thread = bins / block_threads;
    const Seat seat(plan, item);
    const int first_bin = seat.slot * per_thread;
    Counter* own = counts + seat.line * bins + first_bin;
    const int64_t wanted = is_first ? k : cuts[seat.line].remaining;
    int64_t sum = 0;
    for (int i = 0; i < per_thread; ++i) sum += own[i];
    int64_t remaining = wanted - seat.sum(sum).before;
    for (int i = 0; i < per_thread; ++i) {
      const auto count = static_cast<int64_t>(std::exchange(own[i], 0));
      if (remaining > 0 && remaining <= count) {
        cuts[seat.line] = {cuts[seat.line].key | static_cast<uint64_t>(first_bin + i) << shift,
                           remaining};
      }
      remaining -= count;
    }
  }
};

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
    const Seat seat(plan, item);
    const Cut cut = cuts[seat.line];
    int64_t* below_tally = tallies + 2 * seat.line * plan.pieces + seat.piece;
    int64_t* tied_tally = below_tally + plan.pieces;
    const bool continues = emits && seat.piece > 0;
    int64_t below = continues ? below_tally[-1] : 0;
    int64_t tied = continues ? tied_tally[-1] : 0;
    if (emits && *below_tally == below && (*tied_tally == tied || tied >= cut.remaining)) return;

    const Line<uint8_t> marks(mask, seat.line);
    for_each_keys<K, floats>(field, seat, k,
                             [&](int64_t position, const Packet<K>& keys, int count) {
                               unsigned both = 0;  // below in the low half, and tied in the high
#pragma unroll
                               for (int i = 0; i < packet_items<K>; ++i) {
                                 if (i < count && keys[i] <= cut.key)
                                   both += keys[i] < cut.key ? 1 : 1 << 16;
                               }
                               if (emits) {
                                 const auto [before, total] = seat.sum(both);
                                 emit(seat.line, marks, cut, position, keys, both > 0 ? count : 0,
                                      below + (before & 0xffff), tied + (before >> 16));
                                 both = total;
                               }
                               below += both & 0xffff;
                               tied += both >> 16;
                             });
    if (emits) return;
    below = seat.sum(below).total;
    tied = seat.sum(tied).total;
    if (!seat.leads()) return;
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
  const Plan plan = Batch(lines).plan_whole_blocks(gpu, field.length(k), field.x.seen_bytes);
  const Plan per_line = Batch(lines).plan_whole_blocks(gpu, 1, 1);
  const DeviceBuffer<Cut> cuts(gpu, lines, Contents::zeros);
  const DeviceBuffer<Counter> counts(gpu, lines * bins, Contents::zeros);
  const DeviceBuffer<int64_t> tallies(gpu, 2 * lines * plan.pieces);
  with_key_type(field.x.as, [&]<class K, bool floats>(KeyType<K, floats>) {
    uint64_t settled = 0;
    for (int unsettled = std::numeric_limits<K>::digits; unsettled > 0; unsettled -= digit_bits) {
      const int shift = std::max(unsettled - digit_bits, 0);
      launch(gpu, Histogram<K, floats>{plan, field, k, shift, settled, cuts.data(), counts.data()});
      launch(gpu, PickDigit{per_line, k, shift, settled == 0, cuts.data(), counts.data()});
      settled = UINT64_MAX << shift;
    }
    launch(gpu,
           Collect<K, floats>{plan, field, k, cuts.data(), tallies.data(), false, picks, mask});
    const Operand sums = Operand::matrix(tallies.data(), DType::int64, plan.pieces);
    if (plan.pieces > 1) scan_lines(gpu, Batch(2 * lines), plan.pieces, sums, sums);
    launch(gpu, Collect<K, floats>{plan, field, k, cuts.data(), tallies.data(), true, picks, mask});
  });
}

void select_lines(const Gpu& gpu, const Batch& batch, const SortJob& whole) {
  const int64_t k = whole.kept;
  const bool marks = whole.mask.data != nullptr;
  if (whole.length <= bins / 4 || (!marks && k > whole.length / 2))
    return sort_lines(gpu, batch.lines(), whole);

  const int64_t group_size = shortlist_group_size(whole.length, k);
  const int64_t group_count = group_size > 0 ? ceil_div(whole.length, group_size) : 0;
  const Cuts batches(batch.lines(), gpu.limits().batch_items / 4 / (bins + group_count + k));
  const DeviceBuffer<std::byte> lowest_keys(gpu, batches.size() * group_count * whole.x.seen_bytes);
  const DeviceBuffer<int64_t> groups(gpu, group_size > 0 ? batches.size() * k : 0);
  const DeviceBuffer<int64_t> picks(gpu, marks ? 0 : batches.size() * k);
  for (const Span lines : batches) {
    gpu.poll();
    SortJob job = whole.from_line(lines.first);
    Field field{job.x, job.ranking, job.length};
    if (group_size > 0) {
      const Operand leaders =
          Operand::matrix(lowest_keys.data(), bits_dtype(job.x.as), group_count);
      rank_pieces(
          gpu, batch.first(lines.count).plan_with_pieces(job.length, group_size, job.x.seen_bytes),
          job.x, job.ranking, leaders);
      choose(gpu, lines.count, {leaders, Ranking(), group_count}, k, groups.data(), {});
      field.groups = groups.data();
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

void CudaBackend::select(const Lines& x, const Ranking& ranking, const Lines& values,
                         const Lines& indices) const {
  const Batch batch(x);
  const DType dtype = ranked_as(x.dtype());
  SortJob job{batch.operand(x, dtype), ranking, x.length(), values.length()};
  job.values = batch.operand(values, dtype);
  job.indices = batch.operand(indices, DType::int64);
  select_lines(gpu_, batch, job);
}

void CudaBackend::mark(const Lines& x, const Ranking& ranking, int64_t k, const Lines& mask) const {
  const Batch batch(x);
  SortJob job{batch.operand(x, ranked_as(x.dtype())), ranking, x.length(), k};
  job.mask = batch.operand(mask, DType::boolean);
  clear(mask.array);
  select_lines(gpu_, batch, job);
}

}  // namespace lx::cuda
