// Binary search without branches. A group of values takes each step together, so that their cache
// misses overlap, and only between the places of the tile's extremes, so that values which come in
// order take few steps.
#include "cpu/search.h"

#include <algorithm>
#include <limits>

#include "cpu/backend.h"
#include "cpu/kernels/unaligned.h"
#include "cpu/tile_io.h"
#include "exec/iterator.h"
#include "exec/progress.h"
#include "exec/threads.h"

namespace lx::cpu {
namespace {

/// Every place must be known to lie from `open.first` to `open.end()`.
template <class K, bool floats, bool after_equals>
void bisect(const SortedLine line, Span open, const K* keys, int64_t count,
            int64_t* __restrict places) {
  std::fill_n(places, count, open.first);
  while (open.count > 0) {
    const int64_t step = std::max<int64_t>(open.count / 2, 1);
    const std::byte* probes = line.first + (step - 1) * line.step;
    for (int64_t i = 0; i < count; ++i) {
      const K probe = line.ranking.key<floats>(load_unaligned<K>(probes + places[i] * line.step));
      const int64_t passes = after_equals ? probe <= keys[i] : probe < keys[i];
      places[i] += step & -passes;
    }
    open.count -= step;
  }
}

template <class K, bool floats, bool after_equals>
void search_tile(const SortedLine& line, const void* values, int64_t count, int64_t* places) {
  constexpr int64_t group_size = 64;
  const auto key_of = [&](int64_t i) {
    return line.ranking.key<floats>(static_cast<const K*>(values)[i]);
  };
  K extremes[] = {std::numeric_limits<K>::max(), 0};
  for (int64_t i = 0; i < count; ++i) {
    extremes[0] = std::min(extremes[0], key_of(i));
    extremes[1] = std::max(extremes[1], key_of(i));
  }
  int64_t bounds[2];
  bisect<K, floats, after_equals>(line, {0, line.length}, extremes, 2, bounds);

  for (const Span group : Cuts(count, group_size)) {
    K keys[group_size];
    for (int64_t i = 0; i < group.count; ++i) keys[i] = key_of(group.first + i);
    bisect<K, floats, after_equals>(line, {bounds[0], bounds[1] - bounds[0]}, keys, group.count,
                                    places + group.first);
  }
}

}  // namespace

SearchKernel search_kernel(DType dtype, bool after_equals) {
  return with_key_type(dtype, [&]<class K, bool floats>(KeyType<K, floats>) -> SearchKernel {
    return after_equals ? search_tile<K, floats, true> : search_tile<K, floats, false>;
  });
}

void CpuBackend::search(const Lines& sorted, const Lines& values, bool after_equals,
                        const Lines& out) const {
  const DType dtype = sorted.dtype();
  const SearchKernel kernel = search_kernel(dtype, after_equals);
  const Ranking ranking(dtype, Preference::smallest);
  const Grid lines = Grid::of_lines(sorted);
  const Grid source = Grid::of_lines(values);
  const Grid target = Grid::of_lines(out);
  const Cuts tiles(out.length(), tile_elements(bytes_of<int64_t>));

  const int64_t bytes_each = bytes_of<int64_t> * (1 + bit_width(sorted.length()));
  const Team team = Team::for_work(out.array.size(), bytes_each);
  const Scratch workers(team.size(), [&](Carver& carver) {
    return std::pair{Reader(carver, source, dtype, tiles.size()),
                     Writer(carver, target, DType::int64, tiles.size())};
  });
  expect_work(out.array.size());
  team.for_each(out.count() * tiles.count(), tiles.size() * bytes_of<int64_t>,
                [&](int64_t index, int64_t worker) {
                  const Tile tile =
                      Grid::line_tile(index / tiles.count(), tiles[index % tiles.count()]);
                  const SortedLine line{lines.matrix(tile.matrix), lines.columns().step(),
                                        lines.columns().size(), ranking};
                  const Block sought = workers[worker].first.read(tile);
                  workers[worker].second.produce(tile, [&](const Block& places) {
                    kernel(line, sought.data, tile.size(), places.row<int64_t>(0));
                  });
                  checkpoint(tile.size());
                });
}

}  // namespace lx::cpu
