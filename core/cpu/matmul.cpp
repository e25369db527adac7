// What is large in every direction is packed in panels, and the rest is read about once. A matrix
// meets a few vectors tile by tile. Inner products advance in pairs of tiles,
// and tiny matrices are multiplied in registers, many to a tile.
#include "cpu/backend.h"
#include "cpu/iterator.h"
#include "cpu/kernels/dot.h"
#include "cpu/matmul_by_panels.h"
#include "cpu/tile_io.h"
#include "cpu/tiled_matmul.h"

namespace lx::cpu {
namespace {

/// Fewer than these leave a vector loop across lanes, or along a line, little to do.
constexpr int64_t few_lanes = 16;
constexpr int64_t short_line = 32;

/// 32 bits are enough if the result wraps within them, or if a run of bytes cannot fill them.
DType terms_of(const MatrixProduct& product) {
  static_assert(max_tile_bytes / 4 * UINT8_MAX * UINT8_MAX <= INT32_MAX);
  const DType result = product.result.dtype();
  if (is_float(result)) return product.float_terms();
  const bool bytes =
      product.rows.array.item_bytes() == 1 && product.columns.array.item_bytes() == 1;
  return bytes || item_bytes(result) <= 4 ? DType::int32 : DType::int64;
}

/// Tiles of lines that advance together, each being a lane.
struct Lanes {
  /// `axes` tell the lanes apart. Each is read as `item_bytes`, and feeds `sums` sums.
  Lanes(const Factor& factor, const Dims& axes, DType terms, int64_t item_bytes, int64_t sums) {
    const int64_t count = factor.array.shape().pick(axes).product();
    const int64_t length = factor.array.shape().pick(factor.inner_axes).product();
    const int64_t area = panel_tiles * tile_elements(item_bytes);
    const int64_t most = std::max<int64_t>(tile_elements(4) / sums, 1);
    const bool side_by_side = factor.lies_across(axes);
    across = count >= few_lanes && (side_by_side || length < short_line);
    // Across, each sum is a single chain of additions, so it is carried sooner.
    const int64_t narrow_run = std::max<int64_t>(tile_elements(across ? 64 : 4), 4);
    run = lx::item_bytes(terms) == 4 ? narrow_run : INT64_MAX;
    if (across) {
      lanes = Partition(count, side_by_side ? most : std::min(most, area / length));
      steps = Partition(length, std::min(area / lanes.size(), narrow_run));
    } else {
      steps = Partition(length, tile_elements(lx::item_bytes(terms)));
      lanes = Partition(count, std::min(most, area / steps.size()));
    }
  }

  Grid grid(const Factor& factor, const Dims& stack_axes, const Dims& axes) const {
    return {factor.array, stack_axes, across ? factor.inner_axes : axes,
            across ? axes : factor.inner_axes};
  }
  Tile tile(int64_t matrix, Span some, Span positions) const {
    return across ? Tile{matrix, positions, some} : Tile{matrix, some, positions};
  }
  int64_t tile_size() const { return lanes.size() * steps.size(); }

  bool across;
  Partition lanes;
  Partition steps;
  int64_t run;
};

/// A factor's grid, how it is read, and the most elements that are read at a time.
struct Source {
  Grid grid;
  DType as;
  int64_t capacity;
};

struct Readers {
  Reader rows;
  Reader columns;
};

/// Calls `multiply_add(tile, positions, sums, readers)`.
template <class MultiplyAdd>
void multiply(const MatmulPartition& partition, const Source& rows, const Source& columns,
              const MultiplyAdd& multiply_add) {
  const Team team = partition.team();
  const Scratch readers(team.size(), [&](Arena& arena) {
    return Readers{{arena, rows.grid, rows.as, rows.capacity},
                   {arena, columns.grid, columns.as, columns.capacity}};
  });
  multiply_by_tiles(partition, team,
                    [&](const Tile& tile, Span step, const Block& sums, int64_t w) {
                      multiply_add(tile, step, sums, readers[w]);
                    });
}

/// The columns are the lanes, and a few rows are applied to each tile while it is in the cache.
void multiply_by_vectors(const MatrixProduct& product) {
  const auto& [rows, columns, result, stack_axes] = product;
  const DType terms = terms_of(product);
  const DotKernels kernels = dot_kernels(columns.dtype(), terms);
  const Partition vectors(rows.lines(), panel_tiles);
  const Lanes plan(columns, columns.own_axes, terms, item_bytes(kernels.reads), vectors.size());
  multiply({Grid(result, stack_axes, rows.result_axes, columns.result_axes), product.matrices(),
            vectors, plan.lanes, plan.steps, terms, plan.run,
            vectors.size() * plan.lanes.size() * item_bytes(terms)},
           {Grid(rows.array, stack_axes, rows.own_axes, rows.inner_axes), terms,
            vectors.size() * plan.steps.size()},
           {plan.grid(columns, stack_axes, columns.own_axes), kernels.reads, plan.tile_size()},
           [&](const Tile& tile, Span step, const Block& sums, Readers& readers) {
             const Block matrix = readers.columns.read(plan.tile(tile.matrix, tile.columns, step));
             const Block weights = readers.rows.read({tile.matrix, tile.rows, step});
             for (int64_t r = 0; r < sums.rows; ++r) {
               std::byte* vector = weights.row(r, terms);
               if (plan.across) {
                 kernels.weighted(matrix, {vector, step.count, 1, 1}, sums.row(r, terms));
               } else {
                 kernels.along(matrix, {vector, matrix.rows, step.count, 0}, sums.row(r, terms));
               }
             }
           });
}

/// Each matrix of the result is one number.
void multiply_pairs_of_lines(const MatrixProduct& product) {
  const auto& [rows, columns, result, stack_axes] = product;
  const DType terms = terms_of(product);
  const DotKernels kernels = dot_kernels(columns.dtype(), terms);
  const Lanes plan(columns, stack_axes, terms, item_bytes(terms), 1);
  multiply({Grid(result, {}, {}, stack_axes), 1, Partition(1, 1), plan.lanes, plan.steps, terms,
            plan.run, 2 * plan.lanes.size() * item_bytes(terms)},
           {plan.grid(rows, {}, stack_axes), terms, plan.tile_size()},
           {plan.grid(columns, {}, stack_axes), kernels.reads, plan.tile_size()},
           [&](const Tile& tile, Span step, const Block& sums, Readers& readers) {
             const Tile part = plan.tile(0, tile.columns, step);
             (plan.across ? kernels.across : kernels.along)(readers.columns.read(part),
                                                            readers.rows.read(part), sums.data);
           });
}

/// Whether a matrix is too little work for the other methods to make up for their fixed costs.
bool is_tiny(int64_t height, int64_t length, int64_t width) {
  return length < short_line && height <= 128 / length && width <= 1024 / (height * length);
}

/// `left` and `result` have a row for each product, and `right` has too, unless `is_shared`.
void multiply_tiny(const MatrixProduct& product, TinyShape shape, const Grid& left,
                   const Grid& right, bool is_shared, const Grid& result) {
  const DType terms = terms_of(product);
  const TinyKernel kernel = tiny_kernel(terms, shape);
  const Span of_left{0, shape.height * shape.length};
  const Span of_right{0, shape.length * shape.width};
  const int64_t size = shape.height * shape.width;
  const int64_t bytes =
      (of_left.count + (is_shared ? 0 : of_right.count) + size) * item_bytes(terms);
  const Partition members(result.rows().size(), tile_elements(1) / bytes);
  multiply({result, product.result.size() / size / members.total(), members, Partition(size, size),
            Partition(shape.length, shape.length), terms, shape.length,
            members.size() * bytes / shape.length},
           {left, terms, members.size() * of_left.count},
           {right, terms, (is_shared ? 1 : members.size()) * of_right.count},
           [&](const Tile& tile, Span, const Block& sums, Readers& readers) {
             Block b =
                 readers.columns.read({tile.matrix, is_shared ? Span{0, 1} : tile.rows, of_right});
             if (is_shared) b.pitch = 0;
             kernel(shape, readers.rows.read({tile.matrix, tile.rows, of_left}), b, sums.data);
           });
}

/// False if the product is not a stack of tiny matrices, or is one of inner products that lie side
/// by side.
bool multiply_tiny_stack(const MatrixProduct& product) {
  const auto& [rows, columns, result, stack_axes] = product;
  const TinyShape shape{rows.lines(), product.length(), columns.lines(),
                        rows.lies_across(rows.own_axes)};
  const bool are_numbers = product.matrices() == result.size();
  if (product.matrices() < few_lanes || !is_tiny(shape.height, shape.length, shape.width) ||
      (are_numbers && (shape.length >= few_lanes || rows.lies_across(stack_axes)))) {
    return false;
  }
  multiply_tiny(product, shape,
                {rows.array,
                 {},
                 stack_axes,
                 shape.across ? rows.inner_axes + rows.own_axes : rows.own_axes + rows.inner_axes},
                {columns.array, {}, stack_axes, columns.inner_axes + columns.own_axes}, false,
                {result, {}, stack_axes, rows.result_axes + columns.result_axes});
  return true;
}

/// False if the product is not one of short rows with a tiny matrix.
bool multiply_short_rows(const MatrixProduct& product) {
  const auto& [rows, columns, result, stack_axes] = product;
  const TinyShape shape{1, product.length(), columns.lines(), false};
  if (shape.length >= few_lanes || shape.width >= few_lanes || rows.lines() < shape.width ||
      product.matrices() == result.size() || rows.lies_across(rows.own_axes)) {
    return false;
  }
  multiply_tiny(product, shape, {rows.array, stack_axes, rows.own_axes, rows.inner_axes},
                {columns.array, stack_axes, {}, columns.inner_axes + columns.own_axes}, true,
                {result, stack_axes, rows.result_axes, columns.result_axes});
  return true;
}

}  // namespace

void CpuBackend::matmul(const Lines& rows, const Lines& columns, const Array& out) const {
  if (multiply_tiny_stack({rows, columns, out, false})) return;
  const MatrixProduct product(rows, columns, out, true);
  if (multiply_short_rows(product) || multiply_by_panels(product)) return;
  if (product.matrices() == out.size()) return multiply_pairs_of_lines(product.wide());
  multiply_by_vectors(product.wide());
}

}  // namespace lx::cpu
