// To keep the order of the values, and to need no atomics, threads own stripes of x in turn, and
// each sifts all the ranges. Stripes are narrow, so that sorted ranges keep all threads at work.
#include <bit>

#include "cpu/backend.h"
#include "cpu/iterator.h"
#include "cpu/kernels/add_ranges.h"
#include "cpu/tile_io.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

struct OwnedStripes {
  /// A stripe has 2^bits elements, and no fewer than a range.
  int bits;
  /// A power of two.
  int64_t owners;
  int64_t owner;

  bool hold(int64_t position) const { return (position >> bits & (owners - 1)) == owner; }
  int64_t left_from(int64_t position) const {
    return (int64_t{1} << bits) - (position & ((int64_t{1} << bits) - 1));
  }
};

/// Gives how many parts it has kept, at most two for each range. Another process may have changed
/// the ranges since they were checked, so they are cut to fit the line.
int64_t sift_ranges(const int64_t* starts, const int64_t* ends, int64_t count, int64_t length,
                    const OwnedStripes stripes, RangeToAdd* kept) {
  int64_t found = 0;
  for (int64_t j = 0; j < count; ++j) {
    const int64_t start = std::min(std::max<int64_t>(starts[j], 0), length);
    const int64_t size = std::min({std::max(ends[j], start) - start, length - start, short_range});
    const int64_t head = std::min(size, stripes.left_from(start));
    kept[found] = {{start, head}, j};
    found += stripes.hold(start) & (head > 0);
    if (head < size && stripes.hold(start + head)) kept[found++] = {{start + head, size - head}, j};
  }
  return found;
}

}  // namespace

void CpuBackend::add_short_ranges(ScatterOp op, const Array& starts, const Array& ends,
                                  const Array& values, const Array& x) const {
  const AddRangesKernel add = add_ranges_kernel(x.dtype(), op == ScatterOp::saturating_add);
  const Partition tiles(starts.size(), tile_elements(bytes_of<RangeToAdd>));
  const Team team = Team::for_work(starts.size(), short_range / 2);
  const auto owners = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(team.size())));
  const int stripe_bits = bit_width(std::max(settings().tile_bytes, short_range) - 1);
  const Grid grids[] = {Grid::of_lines({starts, 1}), Grid::of_lines({ends, 1}),
                        Grid::of_lines({values, 1})};
  struct Worker {
    Reader starts;
    Reader ends;
    Reader values;
    RangeToAdd* kept;
  };
  const Scratch workers(owners, [&](Arena& arena) {
    return Worker{Reader(arena, grids[0], DType::int64, tiles.size()),
                  Reader(arena, grids[1], DType::int64, tiles.size()),
                  Reader(arena, grids[2], x.dtype(), tiles.size()),
                  arena.take<RangeToAdd>(2 * tiles.size())};
  });
  std::byte* line = x.data();
  const int64_t step = x.size() > 1 ? x.strides()[0] * x.item_bytes() : 0;
  expect_work(starts.size(), narrow<int>(owners));
  team.run(owners, [&](int64_t owner, int64_t /*worker*/) {
    Worker& own = workers[owner];
    for (const Span some : tiles) {
      const Tile tile = Grid::line_tile(0, some);
      const int64_t count =
          sift_ranges(own.starts.read_run<int64_t>(tile), own.ends.read_run<int64_t>(tile),
                      some.count, x.size(), {stripe_bits, owners, owner}, own.kept);
      add(std::span(own.kept, count), own.values.read(tile).data, line, step);
      checkpoint(some.count);
    }
  });
}

}  // namespace lx::cpu
