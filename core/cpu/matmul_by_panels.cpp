// Each thread makes a tile of the result from panels of the factors, which it converts and packs.
// Integers wrap in the width of the result, unless floats are quicker, in runs so short that every
// sum is exact. Of a symmetric result, only the upper triangle is multiplied.
#include "cpu/matmul_by_panels.h"

#include "cpu/iterator.h"
#include "cpu/kernels/gemm.h"
#include "cpu/tile_io.h"
#include "cpu/tiled_matmul.h"

namespace lx::cpu {
namespace {

struct Arithmetic {
  DType terms;
  int64_t run;
};

/// No element of an integer dtype is larger than 2 to this power.
int64_t magnitude_bits(DType dtype) {
  if (dtype == DType::boolean) return 0;
  return 8 * item_bytes(dtype) - (kind_of(dtype) == Kind::signed_integer ? 1 : 0);
}

std::optional<Arithmetic> arithmetic_for(const MatrixProduct& product) {
  if (is_float(product.result.dtype())) {
    const DType terms = product.float_terms();
    return Arithmetic{terms, terms == DType::float32 ? tile_elements(4) : INT64_MAX};
  }
  // Any shorter, and packing would cost more than it saves.
  constexpr int64_t least_length = 16;
  constexpr int64_t least_run_bits = 8;
  if (product.length() < least_length) return std::nullopt;
  const int64_t result_bytes = product.result.item_bytes();
  // A bool tells whether the sum is 0, so that must not wrap.
  const bool wraps = product.result.dtype() != DType::boolean;
  if (wraps && result_bytes <= 2) return Arithmetic{DType::int16, INT64_MAX};
  const int64_t term_bits =
      magnitude_bits(product.rows.dtype()) + magnitude_bits(product.columns.dtype());
  for (const auto& [terms, digits] : {std::pair(DType::float32, 24), {DType::float64, 53}}) {
    if (digits - term_bits >= least_run_bits && (!wraps || item_bytes(terms) <= result_bytes))
      return Arithmetic{terms, int64_t{1} << (digits - term_bits)};
  }
  return Arithmetic{result_bytes == 4 ? DType::int32 : DType::int64, INT64_MAX};
}

/// Both panels are packed for each tile, so larger tiles are faster, and smaller ones busy more
/// cores. The larger the product, the more tasks it can afford.
MatmulPartition cut(const MatrixProduct& product, const Arithmetic& arithmetic) {
  const int64_t height = product.rows.lines();
  const int64_t width = product.columns.lines();
  const int64_t item = item_bytes(arithmetic.terms);
  const int64_t longest = std::clamp<int64_t>(tile_elements(16), 4, 1024);
  // A strip of rows must stay in the L1 cache.
  const int64_t step = std::max<int64_t>(2 * longest / item, 4);
  const int64_t unit = ceil_div(longest, 64);
  // A thin product does little with each element, and so should keep its panels in the cache.
  const int64_t thinnest = std::min({height, width, product.length(), longest});
  int64_t side = std::clamp(8 * thinnest, longest / 4, longest);

  MatmulPartition partition{.result = {product.result, product.stack_axes, product.rows.result_axes,
                                       product.columns.result_axes},
                            .matrices = product.matrices(),
                            .rows = {},
                            .columns = {},
                            .steps = {product.length(), std::min(step, arithmetic.run)},
                            .terms = arithmetic.terms,
                            .run = arithmetic.run,
                            .position_bytes = 0};
  for (;; side /= 2) {
    partition.rows = Partition::at_most(ceil_div(height, side), height, unit);
    partition.columns = Partition::at_most(ceil_div(width, side), width, unit);
    constexpr int64_t side_per_task = 64;
    if (side <= side_per_task ||
        partition.tiles() * partition.pieces().count() >= side / side_per_task)
      break;
  }
  partition.position_bytes =
      (partition.rows.size() + partition.columns.size()) * item + partition.tile_size() / 4;
  return partition;
}

/// How many lines of a step stay in the L2 cache together.
int64_t band_lines() { return std::max<int64_t>(tile_elements(128), 1); }

/// A factor as a grid that follows its memory.
struct Panels {
  Panels(const MatrixProduct& product, const Factor& factor)
      : across(factor.lies_across(factor.own_axes)),
        grid(factor.array, product.stack_axes, across ? factor.inner_axes : factor.own_axes,
             across ? factor.own_axes : factor.inner_axes) {}

  bool across;
  Grid grid;
};

/// Reads and packs up to `most_lines` at a time.
class PanelReader {
 public:
  PanelReader(Arena& arena, const Panels& panels, const PanelPacker& packer, DType as,
              int64_t most_lines, int64_t most_positions)
      : across_(panels.across),
        packer_(packer),
        item_bytes_(item_bytes(as)),
        band_lines_(round_up(std::min(most_lines, band_lines()), packer.strip_lines)),
        reader_(arena, panels.grid, as, band_lines_ * most_positions),
        packed_(arena.take<std::byte>(round_up(most_lines, packer.strip_lines) * most_positions *
                                      item_bytes_)) {}

  /// Valid until the next read.
  const std::byte* read(int64_t matrix, Span lines, Span positions) {
    for (const Span band : Partition(lines, band_lines_)) {
      const Tile tile = across_ ? Tile{matrix, positions, band} : Tile{matrix, band, positions};
      packer_.pack({reader_.read(tile), across_},
                   packed_ + (band.first - lines.first) * positions.count * item_bytes_);
    }
    return packed_;
  }

 private:
  bool across_;
  PanelPacker packer_;
  int64_t item_bytes_;
  int64_t band_lines_;
  Reader reader_;
  std::byte* packed_;
};

/// Copies each matrix's upper triangle onto its lower one.
void mirror(const MatmulPartition& partition, const Team& team) {
  const Grid& lower = partition.result;
  const Grid upper = lower.transposed();
  const Partition bands(partition.rows.total(), std::max<int64_t>(tile_elements(256), 2));
  const int64_t tile_bytes = bands.size() * bands.size() * item_bytes(lower.dtype());
  const Scratch buffers(team.size(),
                        [&](Arena& arena) { return arena.take<std::byte>(tile_bytes); });
  team.for_each(partition.matrices * bands.count(), tile_bytes * bands.count(),
                [&](int64_t task, int64_t w) {
                  const int64_t matrix = task / bands.count();
                  const Span rows = bands[task % bands.count()];
                  const auto copy = [&](const Tile& tile) {
                    fetch(upper, tile, Block::packed(buffers[w], tile));
                    store(Block::packed(buffers[w], tile), lower, tile);
                    checkpoint(tile.size());
                  };
                  for (const Span columns : Partition(rows.first, bands.size()))
                    copy({matrix, rows, columns});
                  for (int64_t r = 1; r < rows.count; ++r)
                    copy({matrix, {rows.first + r, 1}, {rows.first, r}});
                });
}

}  // namespace

bool multiply_by_panels(const MatrixProduct& product) {
  constexpr int64_t least_lines = 5;
  constexpr int64_t tiny_volume = 1024;
  const std::optional<Arithmetic> arithmetic = arithmetic_for(product);
  if (!arithmetic || product.volume() <= tiny_volume ||
      std::min(product.rows.lines(), product.columns.lines()) < least_lines) {
    return false;
  }
  const MatmulPartition partition = cut(product, *arithmetic);
  const Panels rows(product, product.rows);
  const Panels columns(product, product.columns);
  const GemmKernels kernels = gemm_kernels(partition.terms, partition.columns.size());
  const int64_t width = Partition(partition.columns.size(), band_lines()).size();
  const Team team = partition.team();
  // Mirroring an element takes as long as a few hundred of its terms.
  const bool mirrors = product.length() >= tile_elements(32) && product.is_symmetric();
  struct Readers {
    PanelReader rows;
    PanelReader columns;
  };
  const Scratch readers(team.size(), [&](Arena& arena) {
    return Readers{
        {arena, rows, kernels.rows, partition.terms, partition.rows.size(), partition.steps.size()},
        {arena, columns, kernels.columns, partition.terms, width, partition.steps.size()}};
  });
  multiply_by_tiles(
      partition, team, [&](const Tile& tile, Span step, const Block& sums, int64_t w) {
        const int64_t first_needed = mirrors ? tile.rows.first : -tile.rows.count;
        if (tile.columns.end() <= first_needed) return;
        const std::byte* packed_rows = readers[w].rows.read(tile.matrix, tile.rows, step);
        for (const Span band : Partition(tile.columns, width)) {
          std::byte* corner =
              sums.data + (band.first - tile.columns.first) * item_bytes(partition.terms);
          kernels.multiply_add(packed_rows, readers[w].columns.read(tile.matrix, band, step),
                               step.count, {corner, sums.rows, band.count, sums.pitch},
                               first_needed - band.first);
        }
      });
  if (mirrors) mirror(partition, team);
  return true;
}

}  // namespace lx::cpu
