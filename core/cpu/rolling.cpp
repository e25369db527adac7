// Windows, as math/window_blocks.h cuts them. Short ones take one read and one write of memory. For
// longer ones an earlier read totals each block, and the middles are folded from those totals.
// Blocks depend on the window alone, so the bits depend on neither the layout nor the threads.
#include "cpu/rolling.h"

#include "cpu/backend.h"
#include "cpu/iterator.h"
#include "cpu/kernels/rolling.h"
#include "cpu/lane_tiling.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// The longest that leaves a tile enough lanes for a few vectors.
int64_t longest_block() { return std::max<int64_t>(tile_elements(bytes_of<double>) / 2, 4); }

/// Without suffixes to keep, shorter blocks cost little, and make for wider tiles.
WindowBlocks blocks_for(std::optional<int64_t> window) {
  return WindowBlocks::of(window, window ? longest_block() : longest_block() / 2);
}

/// For each boundary between the blocks of each line, the state of some blocks before it. The
/// states of a tile's lanes are neighbours.
class Middles {
 public:
  Middles(const RollingKernel& kernel, const LaneLayout& layout, int64_t blocks)
      : kernel_(kernel),
        layout_(layout),
        blocks_(blocks),
        states_(blocks > 0 ? saturating_product(saturating_product(blocks + 2, layout.lines()),
                                                kernel.state_bytes())
                           : 0) {}

  /// Null if there are no blocks.
  std::byte* before(int64_t block, int64_t line) const {
    if (blocks_ == 0) return nullptr;
    const int64_t index =
        layout_.is_split() ? line * (blocks_ + 2) + block : block * layout_.lines() + line;
    return &states_[index * kernel_.state_bytes()];
  }

  /// Turns the state of each single block into that of up to `count` blocks.
  void extend_to(int64_t count) const {
    constexpr int64_t most_lanes = 1024;
    for (const Span lines : Partition(layout_.lines(), layout_.is_split() ? 1 : most_lanes))
      extend(lines, count);
  }

 private:
  /// The method of the elements once more, in place: groups of `count` blocks, the last first.
  void extend(Span lines, int64_t count) const {
    const auto state = [&](int64_t block) { return before(block + 1, lines.first); };
    const auto combine = [&](const std::byte* earlier, const std::byte* later, std::byte* out) {
      kernel_.combine(earlier, later, out, lines.count);
      checkpoint(lines.count);
    };
    std::byte* suffix = state(blocks_);
    kernel_.start(state(-1), lines.count);
    const Partition groups(blocks_, count);
    for (int64_t index = groups.count() - 1; index >= 0; --index) {
      const Span group = groups[index];
      for (int64_t block = group.first + 1; block < group.end(); ++block)
        combine(state(block - 1), state(block), state(block));
      kernel_.start(suffix, lines.count);
      for (int64_t block = group.first + count - 2; index > 0 && block >= group.first; --block) {
        combine(state(block - count + 1), suffix, suffix);
        if (block < group.end()) combine(suffix, state(block), state(block));
      }
    }
  }

  const RollingKernel& kernel_;
  const LaneLayout& layout_;
  int64_t blocks_;
  Buffer<std::byte> states_;
};

struct RollingWorker {
  LaneReader leaving;
  LaneReader entering;
  LaneWriter writer;
  std::byte* states;
};

/// How many results a lane has. Those of a short window come from several blocks, so that few
/// elements are read for two lanes.
int64_t lane_length(const WindowBlocks& blocks, int64_t least) {
  if (blocks.ahead != 1) return blocks.length;
  const int64_t wanted = std::max(least, std::min(8 * blocks.length, longest_block()));
  return std::max<int64_t>(wanted / blocks.length, 1) * blocks.length;
}

/// With `has_next_block`, the tile is of a split line that has a whole block after it.
RollingKernel::Edges edges_of(const LaneTile& tile, const WindowBlocks& blocks, DType reads,
                              bool has_next_block, RollingWorker& worker) {
  const int64_t results = tile.positions.count;
  const Span entering{blocks.ahead * blocks.length, blocks.lead + results - 1};
  LaneReader& reader = worker.entering;
  if (blocks.ahead > 1) {
    const Block leaving = worker.leaving.read(tile, {0, blocks.length});
    return {leaving, entering.count > 0 ? reader.read(tile, entering) : leaving, reader.upcoming()};
  }
  const int64_t lanes = tile.lanes;
  if (has_next_block && results == entering.first) {
    // What enters one lane is then what leaves the next, and is transposed only once.
    const Block all = reader.read({tile.line, tile.positions, lanes + 1}, {0, results});
    return {{all.data, results, lanes, all.pitch},
            {all.data + item_bytes(reads), entering.count, lanes, all.pitch},
            reader.upcoming()};
  }
  const Block all = reader.read(tile, {0, entering.end()});
  return {{all.data, entering.first, lanes, all.pitch},
          {all.row(entering.first, reads), entering.count, lanes, all.pitch},
          reader.upcoming()};
}

void roll_lines(const RollingKernel& kernel, const folds::FoldDTypes& dtypes,
                const WindowBlocks& blocks, const Lines& x, const Lines& out) {
  const int64_t item = item_bytes(dtypes.reads);
  const int64_t area = panel_tiles * tile_elements(item);
  const int64_t stretch = lane_length(blocks, longest_block() / 2);
  const LaneLayout layout(x, x.length() / stretch, item);
  const int64_t rows =
      layout.is_split()
          ? stretch
          : lane_length(blocks, std::max(longest_block() / 16, area / layout.lines()));
  const int64_t most_rows = std::min(rows + blocks.length, x.length());
  const int64_t most_lanes = area / std::min(rows, x.length());
  const int64_t totalled = blocks.totalled(out.length());
  const LaneTiling tiles(layout, out.length(), rows, most_lanes);
  const LaneTiling totals(layout, totalled * blocks.length, blocks.length, most_lanes);
  const int64_t lanes = std::max(tiles.most_lanes(), totalled > 0 ? totals.most_lanes() : 0);

  const Grid source = layout.grid(x);
  const Grid target = layout.grid(out);
  const Middles middles(kernel, layout, totalled);
  const Team team = Team::for_work(x.array.size(), 4 * item);
  const Scratch workers(team.size(), [&](Arena& arena) {
    const auto reader = [&](int64_t capacity) {
      return LaneReader(arena, layout, source, dtypes.reads, capacity, dtypes.blanked);
    };
    const int64_t state_rows = 2 + (blocks.slides() ? blocks.length : 0);
    return RollingWorker{reader(blocks.ahead > 1 ? blocks.length * lanes : 1),
                         reader(most_rows * lanes),
                         {arena, layout, target, dtypes.gives, tiles.most_rows(), lanes},
                         arena.take<std::byte>(state_rows * lanes * kernel.state_bytes())};
  });

  expect_work(out.array.size());
  if (totalled > 0) {
    expect_work(totalled * blocks.length * layout.lines());
    team.for_each(totals.count(), area * item, [&](int64_t index, int64_t w) {
      const LaneTile tile = totals[index];
      kernel.total(workers[w].entering.read(tile, {0, blocks.length}),
                   middles.before(tile.positions.first / blocks.length + 1, tile.line),
                   workers[w].states);
      checkpoint(blocks.length * tile.lanes);
    });
    const Preparation brief;
    middles.extend_to(blocks.middle(out.length()));
  }
  team.for_each(tiles.count(), area * item, [&](int64_t index, int64_t w) {
    const LaneTile tile = tiles[index];
    const int64_t end = tile.positions.first + tile.lanes * tile.positions.count;
    const bool has_next_block = layout.is_split() && end + blocks.length <= x.length();
    const auto edges = edges_of(tile, blocks, dtypes.reads, has_next_block, workers[w]);
    const int64_t block = tile.positions.first / blocks.length;
    workers[w].writer.produce(tile, [&](const Block& results) {
      kernel.roll(blocks, edges, middles.before(block + blocks.ahead, tile.line), results,
                  workers[w].states);
    });
    checkpoint(tile.positions.count * tile.lanes);
  });
}

}  // namespace

int64_t rolling_period(int64_t window) {
  const WindowBlocks blocks = blocks_for(window);
  return blocks.length * std::max<int64_t>(blocks.ahead - 1, 1);
}

void CpuBackend::rolling(const Reduction& reduction, const Lines& x, Missing missing,
                         std::optional<int64_t> window, const Lines& out) const {
  with_rolling_kernel(reduction, x.dtype(), missing, window.value_or(0), out.dtype(),
                      [&](const RollingKernel& kernel, const folds::FoldDTypes& dtypes) {
                        roll_lines(kernel, dtypes, blocks_for(window), x, out);
                      });
}

}  // namespace lx::cpu
