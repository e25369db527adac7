// Short lines are read once and sorted side by side, a line to each lane of a vector. The others go
// to a radix select.
#include "cpu/backend.h"
#include "cpu/kernels/network.h"
#include "cpu/line_work.h"
#include "cpu/rank_select.h"
#include "math/key_element.h"

namespace lx::cpu {
namespace {

template <class K, bool floats>
void sort_side_by_side(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                       const Lines& out) {
  const DType dtype = ranked_as(x.dtype());
  const RankKernels kernels = rank_kernels(dtype);
  const NetworkKernel sort_columns = network_kernel(dtype);
  const Dims batch = slowest_first(x.array, x.batch_rank());
  const Grid source(x.array, {}, x.line_axes(), batch);
  const Grid rank_grid(ranks.array, {}, ranks.line_axes(), batch);
  const Grid target(out.array, {}, out.line_axes(), batch);

  const int64_t length = x.length();
  const int64_t width = round_up(std::min(tile_elements(bytes_of<K>) / length, x.count()),
                                 network_row_bytes / bytes_of<K>);
  const Partition lane_groups(x.count(), width);
  const Partition results(out.length(), tile_elements(bytes_of<int64_t>) / width);
  struct Worker {
    Reader elements;
    K* keys;
    Reader ranks;
    Writer results;
  };
  const Team team = Team::for_work(x.array.size() + out.array.size(), 4 * bytes_of<K>);
  const Scratch workers(team.size(), [&](Arena& arena) {
    return Worker{Reader(arena, source, dtype, length * width), arena.take<K>(length * width),
                  Reader(arena, rank_grid, DType::int64, results.size() * width),
                  Writer(arena, target, dtype, results.size() * width)};
  });

  expect_work(x.array.size());
  team.for_each(lane_groups.count(), length * width * bytes_of<K>, [&](int64_t group, int64_t w) {
    Worker& worker = workers[w];
    const Span lanes = lane_groups[group];
    const Block elements = worker.elements.read({0, {0, length}, lanes});
    const bool one_run = elements.is_packed() && lanes.count == width;
    for (int64_t r = 0; r < (one_run ? 1 : length); ++r) {
      kernels.keys(codec, elements.row<K>(r), one_run ? length * width : lanes.count,
                   worker.keys + r * width);
    }
    sort_columns(worker.keys, length, width);

    for (const Span rows : results) {
      const Block wanted = worker.ranks.read({0, rows, lanes});
      worker.results.produce({0, rows, lanes}, [&](const Block& found) {
        for (int64_t r = 0; r < rows.count; ++r) {
          for (int64_t lane = 0; lane < lanes.count; ++lane) {
            const K key = worker.keys[wanted.row<int64_t>(r)[lane] * width + lane];
            found.row<K>(r)[lane] = element_with_key<floats>(codec, key);
          }
        }
      });
    }
    checkpoint(length * lanes.count);
  });
}

template <class K, bool floats>
void select_ranks(const Lines& x, const KeyCodec& codec, const Lines& ranks, const Lines& out) {
  using Select = RankSelect<K>;
  const DType dtype = ranked_as(x.dtype());
  const int64_t length = x.length();
  const Grid source = Grid::of_lines(x);
  const Grid rank_grid = Grid::of_lines(ranks);
  const Grid target = Grid::of_lines(out);
  const Partition together(out.length(), Select::most_ranks(length));

  const LineSchedule schedule(x, 4 * bytes_of<K>);
  const Scratch readers(schedule.workers(), [&](Arena& arena) {
    return Reader(arena, source, dtype, std::min(length, tile_elements(bytes_of<K>)));
  });
  const Scratch spaces(schedule.workers(), [&](Arena& arena) {
    return typename Select::Space(arena, length, together.size());
  });
  struct NthScratch {
    typename Select::Memory memory;
    Reader ranks;
    Writer results;
  };
  const Scratch lines(schedule.lines_at_once(), [&](Arena& arena) {
    return NthScratch{{arena, length, together.size()},
                      {arena, rank_grid, DType::int64, together.size()},
                      {arena, target, dtype, together.size()}};
  });

  const int usual_reads = lines[0].memory.capacity == length ? 1 : bit_width(bytes_of<K> / 2 + 1);
  expect_work(saturating_product(x.array.size(), together.count()), usual_reads);
  schedule.run([&](int64_t line, Team team, int64_t first) {
    NthScratch& own = lines[first];
    const auto read = [&](int64_t worker, Span tile) {
      return readers[first + worker].template read_run<K>(Grid::line_tile(line, tile));
    };
    Select select(dtype, codec, team, spaces.all().subspan(first, team.size()), own.memory);
    for (const Span some : together) {
      const Tile tile = Grid::line_tile(line, some);
      const std::span wanted(own.ranks.template read_run<int64_t>(tile), some.count);
      own.results.produce(tile, [&](const Block& found) {
        select.find({read, length}, wanted, found.row<K>(0));
        for (K& key : std::span(found.row<K>(0), some.count))
          key = element_with_key<floats>(codec, key);
      });
    }
  });
}

}  // namespace

void CpuBackend::nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                     const Lines& out) const {
  constexpr int64_t least_lines_to_a_tile = 16;
  const bool is_short = x.length() <= tile_elements(x.array.item_bytes()) / least_lines_to_a_tile;
  with_key_type(x.dtype(), [&]<class K, bool floats>(KeyType<K, floats>) {
    if (is_short) return sort_side_by_side<K, floats>(x, codec, ranks, out);
    select_ranks<K, floats>(x, codec, ranks, out);
  });
}

}  // namespace lx::cpu
