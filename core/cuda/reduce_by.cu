// Reductions by key and by segment, into a table of states for some lines at a time. A batch of
// positions is put in the order of its keys, and a thread then folds each stretch of that order. A
// group that runs on from an earlier stretch leaves a carry, and one thread adds a group's carries
// in order. There are no atomics, so floats are always added in one order.
#include "cuda/backend.h"
#include "cuda/cub_sort.h"
#include "cuda/fold.cuh"
#include "math/group_folds.h"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

constexpr int64_t group_stretch = 256;
/// A plan for items this large gives each its own thread.
constexpr int64_t bytes_for_a_thread = 64;

/// Consecutive positions, in an order in which their keys never fall.
struct GroupedPositions {
  Span positions;
  uint64_t* keys;
  /// The place of each among them.
  uint32_t* numbers;
};

/// With no offsets, it reads the keys.
struct FindGroups {
  Plan plan;
  Operand keys;
  const int64_t* offsets;
  int64_t groups;
  GroupedPositions found;

  __device__ void operator()(int64_t item) const {
    const Line<int64_t> line(keys, 0);
    ThreadCoord(plan, item).for_each_run<1>([&](int64_t j, int) {
      const int64_t position = found.positions.first + j;
      found.keys[j] = offsets ? segment_of(offsets[0] + position) : line.get(position);
      found.numbers[j] = static_cast<uint32_t>(j);
    });
  }

  __device__ int64_t segment_of(int64_t position) const {
    int64_t low = 0;
    for (int64_t high = groups; high - low > 1;) {
      const int64_t middle = low + (high - low) / 2;
      (offsets[middle] <= position ? low : high) = middle;
    }
    return low;
  }
};

enum class GroupStage : uint8_t { start, fold, carry, finish };

/// The stages are one kernel, as each of its own would be compiled for every fold.
template <class T, class Fold>
struct FoldGroups {
  using State = typename Fold::State;

  Plan plan;
  GroupStage stage;
  Fold fold;
  Operand x;
  Operand out;
  GroupedPositions batch;
  int64_t groups;
  State* tables;
  State* carries;

  /// The plan is over the groups, or else over the stretches.
  __device__ void operator()(int64_t item) const {
    const ThreadCoord coord(plan, item);
    State* table = tables + coord.line * groups;
    coord.for_each_run<1>([&](int64_t j, int) {
      if (stage == GroupStage::start) {
        table[j] = fold.identity();
      } else if (stage == GroupStage::fold) {
        fold_stretch(Line<T>(x, coord.line), j, table, carries + coord.line * plan.length);
      } else if (stage == GroupStage::carry) {
        add_carries(j, table, carries + coord.line * plan.length);
      } else {
        Line<ResultOf<Fold>>(out, coord.line).set(j, fold.finalize(table[j]));
      }
    });
  }

  __device__ bool continues(int64_t nth, uint64_t key) const {
    const int64_t first = nth * group_stretch;
    return first > 0 && batch.keys[first - 1] == key && batch.keys[first] == key;
  }

  __device__ void fold_stretch(const Line<T>& line, int64_t nth, State* table,
                               State* own_carries) const {
    const int64_t end = std::min((nth + 1) * group_stretch, batch.positions.count);
    for (int64_t j = nth * group_stretch; j < end;) {
      const uint64_t key = batch.keys[j];
      const bool is_carry = continues(nth, key);
      State state = is_carry ? fold.identity() : table[key];
      for (; j < end && batch.keys[j] == key; ++j)
        state = fold.combine(state, fold.lift(line.get(batch.positions.first + batch.numbers[j])));
      (is_carry ? own_carries[nth] : table[key]) = state;
    }
  }

  __device__ void add_carries(int64_t nth, State* table, const State* own_carries) const {
    const uint64_t key = batch.keys[nth * group_stretch];
    if (!continues(nth, key) || continues(nth - 1, key)) return;
    State state = table[key];
    for (; nth < plan.length && continues(nth, key); ++nth)
      state = fold.combine(state, own_carries[nth]);
    table[key] = state;
  }
};

/// Finds the groups of a batch of positions at a time, by their keys or by offsets.
class Grouping {
 public:
  Grouping(const Gpu& gpu, int64_t length, int64_t groups, const Array& by, bool is_by_offsets)
      : gpu_(gpu),
        groups_(groups),
        batches_(length, std::min<int64_t>(gpu.limits().batch_items / 16, UINT32_MAX)),
        given_keys_(Operand::flat(by, DType::int64)),
        offsets_(is_by_offsets ? reinterpret_cast<const int64_t*>(by.data()) : nullptr),
        keys_(gpu, batches_.size()),
        numbers_(gpu, batches_.size()) {}

  const Partition& batches() const { return batches_; }

  GroupedPositions of(Span positions) const {
    TwoBuffers<uint64_t> keys = keys_.get();
    TwoBuffers<uint32_t> numbers = numbers_.get();
    launch(gpu_, FindGroups{Batch(1).plan(gpu_, positions.count, bytes_of<uint64_t>),
                            given_keys_,
                            offsets_,
                            groups_,
                            {positions, keys.current, numbers.current}});
    if (!offsets_) radix_sort(gpu_, keys, numbers, positions.count, bit_width(groups_));
    return {positions, keys.current, numbers.current};
  }

 private:
  const Gpu& gpu_;
  int64_t groups_;
  Partition batches_;
  Operand given_keys_;
  const int64_t* offsets_;
  SortBuffers<uint64_t> keys_;
  SortBuffers<uint32_t> numbers_;
};

void fold_groups(const Gpu& gpu, const Reduction& reduction, const Lines& x,
                 const Grouping& grouping, Missing missing, const Lines& out) {
  const Batch batch(x);
  const int64_t groups = out.length();
  const int64_t stretches = ceil_div(grouping.batches().size(), group_stretch);
  const Partition line_sets(batch.lines(), gpu.limits().batch_items / 16 / (groups + stretches));
  const auto fold_with = [&]<class Fold, class T>(const Fold& fold, T,
                                                  const folds::FoldDTypes& dtypes) {
    const DeviceBuffer<typename Fold::State> tables(gpu, line_sets.size() * groups);
    const DeviceBuffer<typename Fold::State> carries(gpu, line_sets.size() * stretches);
    const Operand source = batch.operand(x, dtypes.reads).blanking(dtypes.blanked, dtypes.stand_in);
    const Operand target = batch.operand(out, dtypes.gives);
    for (const Span lines : line_sets) {
      const auto run = [&](GroupStage stage, int64_t count, const GroupedPositions& positions) {
        launch(gpu, FoldGroups<T, Fold>{
                        batch.first(lines.count).plan(gpu, count, bytes_for_a_thread), stage, fold,
                        source.from_line(lines.first), target.from_line(lines.first), positions,
                        groups, tables.data(), carries.data()});
      };
      run(GroupStage::start, groups, {});
      for (const Span some : grouping.batches()) {
        gpu.poll();
        const GroupedPositions positions = grouping.of(some);
        run(GroupStage::fold, ceil_div(some.count, group_stretch), positions);
        run(GroupStage::carry, ceil_div(some.count, group_stretch), positions);
      }
      run(GroupStage::finish, groups, {});
    }
  };
  folds::with_group_fold(reduction, x.dtype(), missing, fold_with);
}

}  // namespace

void CudaBackend::reduce_by(const Reduction& reduction, const Lines& x, const Array& keys,
                            Missing missing, const Lines& out) const {
  fold_groups(gpu_, reduction, x, {gpu_, x.length(), out.length(), keys, false}, missing, out);
}

void CudaBackend::reduce_segments(const Reduction& reduction, const Lines& x, const Array& offsets,
                                  Missing missing, const Lines& out) const {
  fold_groups(gpu_, reduction, x, {gpu_, x.length(), out.length(), offsets, true}, missing, out);
}

}  // namespace lx::cuda
