// Each thread calls single-threaded BLAS on panels, which are converted or packed only if they must
// be. Narrow integers are multiplied as floats, in runs so short that every sum is exact.
#include "cpu/matmul_by_blas.h"

#include <cstring>

#include "cpu/blas.h"
#include "cpu/tile_io.h"
#include "cpu/tiled_product.h"
#include "exec/iterator.h"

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
  // Any shorter, and turning the sums into integers would cost more than BLAS saves.
  constexpr int64_t least_length = 16;
  constexpr int64_t least_run_bits = 8;
  if (product.length() < least_length) return std::nullopt;
  const int64_t term_bits =
      magnitude_bits(product.rows.dtype()) + magnitude_bits(product.columns.dtype());
  for (const auto& [terms, digits] : {std::pair(DType::float32, 24), {DType::float64, 53}}) {
    if (digits - term_bits >= least_run_bits)
      return Arithmetic{terms, int64_t{1} << (digits - term_bits)};
  }
  return std::nullopt;
}

/// BLAS packs both panels for each tile, so larger tiles are faster, and smaller ones busy more
/// cores. The larger the product, the more tasks it can afford.
ProductCuts cut(const MatrixProduct& product, const Arithmetic& arithmetic) {
  const int64_t height = product.rows.lines();
  const int64_t width = product.columns.lines();
  const int64_t item = item_bytes(arithmetic.terms);
  const int64_t longest = std::clamp<int64_t>(tile_elements(16), 4, 1024);
  const int64_t unit = ceil_div(longest, 64);
  // A thin product does little with each element, and so should keep its panels in the cache.
  const int64_t thinnest = std::min({height, width, product.length(), longest});
  int64_t side = std::clamp(8 * thinnest, longest / 4, longest);

  ProductCuts cuts{.result = {product.result, product.stack_axes, product.rows.result_axes,
                              product.columns.result_axes},
                   .matrices = product.matrices(),
                   .rows = {},
                   .columns = {},
                   .steps = {product.length(), std::min(longest * 4 / item, arithmetic.run)},
                   .terms = arithmetic.terms,
                   .run = arithmetic.run,
                   .position_bytes = 0};
  for (;; side /= 2) {
    cuts.rows = Cuts::at_most(ceil_div(height, side), height, unit);
    cuts.columns = Cuts::at_most(ceil_div(width, side), width, unit);
    constexpr int64_t side_per_task = 64;
    if (side <= side_per_task || cuts.tiles() * cuts.pieces().count() >= side / side_per_task)
      break;
  }
  cuts.position_bytes = (cuts.rows.size() + cuts.columns.size()) * item + cuts.tile_size() / 4;
  return cuts;
}

/// A factor as a grid that follows its memory.
struct Panels {
  Panels(const MatrixProduct& product, const Factor& factor)
      : across(factor.lies_across(factor.own_axes)),
        grid(factor.array, product.stack_axes, across ? factor.inner_axes : factor.own_axes,
             across ? factor.own_axes : factor.inner_axes) {}

  bool across;
  Grid grid;
};

class PanelReader {
 public:
  PanelReader(Carver& carver, const Panels& panels, DType as, int64_t capacity)
      : across_(panels.across),
        as_(as),
        reader_(carver, panels.grid, as, capacity),
        unfolded_(carver.take<std::byte>(may_fold(panels.grid) ? capacity * item_bytes(as) : 0)) {}

  blas::Panel read(int64_t matrix, Span lines, Span positions) {
    const Tile tile = across_ ? Tile{matrix, positions, lines} : Tile{matrix, lines, positions};
    const Block block = reader_.read(tile);
    if (block.pitch >= block.columns) return {block, across_};
    const Block packed = Block::packed(unfolded_, tile);
    for (int64_t r = 0; r < block.rows; ++r)
      std::memcpy(packed.row(r, as_), block.row(r, as_), block.columns * item_bytes(as_));
    return {packed, across_};
  }

 private:
  /// Whether rows can overlap or run backwards, which BLAS refuses.
  static bool may_fold(const Grid& grid) {
    return grid.rows().step() < grid.columns().extents().back() * item_bytes(grid.dtype());
  }

  bool across_;
  DType as_;
  Reader reader_;
  std::byte* unfolded_;
};

}  // namespace

bool multiply_by_blas(const MatrixProduct& product) {
  constexpr int64_t least_lines = 5;
  constexpr int64_t tiny_volume = 1024;
  const std::optional<Arithmetic> arithmetic = arithmetic_for(product);
  if (!arithmetic || product.volume() <= tiny_volume ||
      std::min(product.rows.lines(), product.columns.lines()) < least_lines) {
    return false;
  }
  const ProductCuts cuts = cut(product, *arithmetic);
  const Panels rows(product, product.rows);
  const Panels columns(product, product.columns);
  const Team team = cuts.team().at_most(blas::concurrency());
  struct Readers {
    PanelReader rows;
    PanelReader columns;
  };
  const Scratch readers(team.size(), [&](Carver& carver) {
    return Readers{{carver, rows, cuts.terms, cuts.rows.size() * cuts.steps.size()},
                   {carver, columns, cuts.terms, cuts.columns.size() * cuts.steps.size()}};
  });
  multiply_by_tiles(cuts, team, [&](const Tile& tile, Span step, const Block& sums, int64_t w) {
    blas::multiply_add(cuts.terms, readers[w].rows.read(tile.matrix, tile.rows, step),
                       readers[w].columns.read(tile.matrix, tile.columns, step), sums);
  });
  return true;
}

}  // namespace lx::cpu
