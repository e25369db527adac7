#include "cpu/backend.h"
#include "cpu/line_work.h"
#include "cpu/monotonic_sort.h"
#include "cpu/radix_sort.h"
#include "cpu/short_lines.h"

namespace lx::cpu {
namespace {

/// Results that are shorter than the lines get their first items.
template <class K>
void sort_lines(const Lines& x, const KeyCodec& codec, const Lines* values, const Lines* indices) {
  const DType dtype = ranked_as(x.dtype());
  const RankKernels kernels = rank_kernels(dtype);
  const int64_t length = x.length();
  const Grid source = Grid::of_lines(x);
  const std::optional<Grid> value_grid = grid_of(values);
  const std::optional<Grid> index_grid = grid_of(indices);

  const LineSchedule schedule(x, RadixSort<K>::passes * bytes_of<K>);
  const Scratch readers(schedule.workers(), [&](Arena& arena) {
    return Reader(arena, source, dtype, std::min(length, tile_elements(bytes_of<K>)));
  });
  const Scratch spaces(schedule.workers(),
                       [&](Arena& arena) { return SortSpace<K>(arena, length, indices); });

  // Running out of memory at a later line would leave the results half written.
  const bool plans_spare = x.count() > 1;
  struct SortScratch {
    ResultLine<K> values;
    ResultLine<int64_t> indices;
    Items<K> spare;
  };
  const Scratch lines(schedule.lines_at_once(), [&](Arena& arena) {
    return SortScratch{
        {arena, value_grid, length},
        {arena, index_grid, indices ? length : 0},
        Items<K>::take_from(arena, plans_spare ? RadixSort<K>::most_spare(length) : 0, indices)};
  });

  expect_work(x.array.size(), RadixSort<K>::passes);
  schedule.run([&](int64_t line, Team team, int64_t first) {
    SortScratch& own = lines[first];
    const auto read = [&](int64_t worker, Span tile) {
      return readers[first + worker].template read_run<K>(Grid::line_tile(line, tile));
    };
    const ItemSource<K> items{read, length};
    const Items<K> sorted{own.values.open(line), indices ? own.indices.open(line) : nullptr};
    if (!MonotonicSort<K>(codec, kernels, team, items)
             .sort({values ? sorted.bits : nullptr, sorted.indices})) {
      RadixSort<K>(codec, kernels, team, spaces.all().subspan(first, team.size()))
          .sort(items, sorted, plans_spare ? &own.spare : nullptr);
    }
    own.values.close();
    own.indices.close();
  });
  for (SortScratch& own : lines.all()) {
    own.values.flush();
    own.indices.flush();
  }
}

}  // namespace

void CpuBackend::sort(const Lines& x, const KeyCodec& codec, const Lines* values,
                      const Lines* indices) const {
  if (x.length() == 1) {
    if (values) copy(x.firsts(), values->firsts());
    if (indices) clear(indices->array);
    return;
  }
  if (are_short_lines(x, indices)) return sort_short_lines(x, codec, values, indices);
  with_bits(x.dtype(), [&]<class K>(K) { sort_lines<K>(x, codec, values, indices); });
}

}  // namespace lx::cpu
