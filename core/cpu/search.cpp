#include "cpu/backend.h"
#include "cpu/iterator.h"
#include "cpu/searcher.h"
#include "cpu/tile_io.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {

void CpuBackend::search(const Lines& sorted, const Lines& values, bool after_equals,
                        const Lines& out) const {
  sorted.array.storage().store();
  const DType dtype = sorted.dtype();
  const Searcher searcher(sorted, out.length());
  const Grid source = Grid::of_lines(values);
  const Grid target = Grid::of_lines(out);
  const Partition tiles(out.length(), tile_elements(bytes_of<int64_t>));

  const int64_t bytes_each = bytes_of<int64_t> * (1 + bit_width(sorted.length()));
  const Team team = Team::for_work(out.array.size(), bytes_each);
  const Scratch workers(team.size(), [&](Arena& arena) {
    return std::pair{Reader(arena, source, dtype, tiles.size()),
                     Writer(arena, target, DType::int64, tiles.size())};
  });
  expect_work(out.array.size());
  team.for_each(out.count() * tiles.count(), tiles.size() * bytes_of<int64_t>,
                [&](int64_t index, int64_t worker) {
                  const Tile tile =
                      Grid::line_tile(index / tiles.count(), tiles[index % tiles.count()]);
                  const Block sought = workers[worker].first.read(tile);
                  workers[worker].second.produce(tile, [&](const Block& places) {
                    searcher.find(tile.matrix, after_equals, sought.data, tile.size(),
                                  places.row<int64_t>(0));
                  });
                  checkpoint(tile.size());
                });
}

}  // namespace lx::cpu
