// Short lines are read once and sorted side by side, a line to each lane of a vector. The others go
// to a radix select.
#include "cpu/backend.h"
#include "cpu/kernels/network.h"
#include "cpu/line_work.h"
#include "cpu/rank_select.h"
#include "exec/key_element.h"

namespace lx::cpu {
namespace {

template <class K, bool floats>
void sort_side_by_side(const Lines& x, const Ranking& ranking, const Lines& ranks,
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
  const Cuts bundles(x.count(), width);
  const Cuts results(out.length(), tile_elements(bytes_of<int64_t>) / width);
  struct Worker {
    Reader elements;
    K* keys;
    Reader ranks;
    Writer results;
  };
  const Team team = Team::for_work(x.array.size() + out.array.size(), 4 * bytes_of<K>);
  const Scratch workers(team.size(), [&](Carver& carver) {
    return Worker{Reader(carver, source, dtype, length * width), carver.take<K>(length * width),
                  Reader(carver, rank_grid, DType::int64, results.size() * width),
                  Writer(carver, target, dtype, results.size() * width)};
  });

  expect_work(x.array.size());
  team.for_each(bundles.count(), length * width * bytes_of<K>, [&](int64_t bundle, int64_t w) {
    Worker& worker = workers[w];
    const Span lanes = bundles[bundle];
    const Block elements = worker.elements.read({0, {0, length}, lanes});
    const bool one_run = elements.is_packed() && lanes.count == width;
    for (int64_t r = 0; r < (one_run ? 1 : length); ++r) {
      kernels.keys(ranking, elements.row<K>(r), one_run ? length * width : lanes.count,
                   worker.keys + r * width);
    }
    sort_columns(worker.keys, length, width);

    for (const Span rows : results) {
      const Block wanted = worker.ranks.read({0, rows, lanes});
      worker.results.produce({0, rows, lanes}, [&](const Block& found) {
        for (int64_t r = 0; r < rows.count; ++r) {
          for (int64_t lane = 0; lane < lanes.count; ++lane) {
            const K key = worker.keys[wanted.row<int64_t>(r)[lane] * width + lane];
            found.row<K>(r)[lane] = element_with_key<floats>(ranking, key);
          }
        }
      });
    }
    checkpoint(length * lanes.count);
  });
}

template <class K, bool floats>
void select_ranks(const Lines& x, const Ranking& ranking, const Lines& ranks, const Lines& out) {
  using Select = RankSelect<K>;
  const DType dtype = ranked_as(x.dtype());
  const int64_t length = x.length();
  const Grid source = Grid::of_lines(x);
  const Grid rank_grid = Grid::of_lines(ranks);
  const Grid target = Grid::of_lines(out);
  const Cuts together(out.length(), Select::most_ranks(length));

  const LineSchedule schedule(x, 4 * bytes_of<K>);
  const Scratch readers(schedule.workers(), [&](Carver& carver) {
    return Reader(carver, source, dtype, std::min(length, tile_elements(bytes_of<K>)));
  });
  const Scratch spaces(schedule.workers(), [&](Carver& carver) {
    return typename Select::Space(carver, length, together.size());
  });
  struct Line {
    typename Select::Line memory;
    Reader ranks;
    Writer results;
  };
  const Scratch lines(schedule.lines_at_once(), [&](Carver& carver) {
    return Line{{carver, length, together.size()},
                {carver, rank_grid, DType::int64, together.size()},
                {carver, target, dtype, together.size()}};
  });

  const int usual_reads = lines[0].memory.capacity == length ? 1 : bit_width(bytes_of<K> / 2 + 1);
  expect_work(saturating_product(x.array.size(), together.count()), usual_reads);
  schedule.run([&](int64_t line, Team team, int64_t first) {
    Line& own = lines[first];
    const auto read = [&](int64_t worker, Span tile) {
      return readers[first + worker].template read_run<K>(Grid::line_tile(line, tile));
    };
    Select select(dtype, ranking, team, spaces.all().subspan(first, team.size()), own.memory);
    for (const Span some : together) {
      const Tile tile = Grid::line_tile(line, some);
      const std::span wanted(own.ranks.template read_run<int64_t>(tile), some.count);
      own.results.produce(tile, [&](const Block& found) {
        select.find({read, length}, wanted, found.row<K>(0));
        for (K& key : std::span(found.row<K>(0), some.count))
          key = element_with_key<floats>(ranking, key);
      });
    }
  });
}

}  // namespace

void CpuBackend::nth(const Lines& x, const Ranking& ranking, const Lines& ranks,
                     const Lines& out) const {
  constexpr int64_t least_lines_to_a_tile = 16;
  const bool is_short = x.length() <= tile_elements(x.array.item_bytes()) / least_lines_to_a_tile;
  with_key_type(x.dtype(), [&]<class K, bool floats>(KeyType<K, floats>) {
    if (is_short) return sort_side_by_side<K, floats>(x, ranking, ranks, out);
    select_ranks<K, floats>(x, ranking, ranks, out);
  });
}

}  // namespace lx::cpu
