// Matrix products, which are of doubles as base R's are.
#include <algorithm>
#include <cinttypes>
#include <cmath>

#include "array.h"
#include "elements.h"
#include "routines.h"

namespace longaxis {
namespace {

bool is_matrix(const Typed& x) { return shape_of(x.handle).count == 2; }

/// A vector is a row or a column, whichever conforms, as in base R.
void make_matrices(Typed& x, Typed& y) {
  const auto orient = [](Typed& vector, bool as_row) {
    const lx_dim_t size = size_of(vector.handle);
    vector.handle = reshaped(vector.handle, as_row ? Dims{1, size} : Dims{size, 1});
  };
  const lx_dim_t rows_of_y = is_matrix(y) ? shape_of(y.handle)[0] : size_of(y.handle);
  if (!is_matrix(x)) orient(x, size_of(x.handle) == rows_of_y);
  if (!is_matrix(y)) orient(y, size_of(y.handle) != shape_of(x.handle)[1]);
}

/// Transposed, so that the result is laid out by column.
lx_array double_product(lx_array x, lx_array y) {
  return mirrored(call("matmul", mirrored(y), mirrored(x), Named{"dtype", lx_int(LX_FLOAT64)}));
}

lx_array as_doubles(const Typed& x) { return converted_block(x, doubles, "x"); }

/// Square tiles, except that a short axis leaves its room to the longest.
Dims tile_extents(const Dims& extents) {
  const auto side = static_cast<lx_dim_t>(std::sqrt(block_size()));
  Dims tile = extents;
  for (lx_dim_t& extent : tile) extent = std::clamp<lx_dim_t>(extent, 1, side);
  const lx_dim_t longest = std::max_element(extents.begin(), extents.end()) - extents.begin();
  tile[longest] = 1;
  tile[longest] = block_size() / *std::max_element(tile.begin(), tile.end());
  return tile;
}

/// A code has to become NA, which takes a float64 copy of each tile.
lx_array product_by_tiles(const Typed& x, const Typed& y) {
  const Dims extents{shape_of(x.handle)[0], shape_of(x.handle)[1], shape_of(y.handle)[1]};
  lx_array result =
      call("zeros", Dims{extents[0], extents[2]}, LX_FLOAT64, LX_COLUMN_MAJOR, device_of(x.handle));
  for_each_box(extents, tile_extents(extents), "%*%", [&](const Box& box) {
    const auto tile = [&](lx_array matrix, int rows, int columns) {
      return part_of(matrix, {{box.starts[rows], box.starts[columns]},
                              {box.counts[rows], box.counts[columns]}});
    };
    lx_array sums = tile(result, 0, 2);
    lx_array terms = double_product(as_doubles({tile(x.handle, 0, 1), x.type}),
                                    as_doubles({tile(y.handle, 1, 2), y.type}));
    call("add", sums, terms, sums);
  });
  return result;
}

lx_array product(const Typed& x, const Typed& y) {
  const Dims left = shape_of(x.handle);
  const Dims right = shape_of(y.handle);
  if (left[1] != right[0]) {
    fail(LX_INVALID_ARGUMENT,
         "x is %" PRId64 " x %" PRId64 " and y is %" PRId64 " x %" PRId64 ", which do not conform",
         left[0], left[1], right[0], right[1]);
  }
  const auto holds_code = [](const Typed& each) {
    return each.type.is_coded() && any_missing(each);
  };
  if (!holds_code(x) && !holds_code(y)) return double_product(x.handle, y.handle);
  if (is_recorded(x.handle) || is_recorded(y.handle)) {
    return double_product(as_doubles(x), as_doubles(y));
  }
  return product_by_tiles(x, y);
}

}  // namespace

SEXP multiply_matrices(SEXP x, SEXP y, bool transpose_x, bool transpose_y) {
  return intermediate(scoped([&] {
    Typed a = as_operand(x, "x");
    Typed b = as_operand(y, "y");
    const lx_device device = device_of(is_array(x) ? a.handle : b.handle);
    a.handle = moved_to(a.handle, device);
    b.handle = moved_to(b.handle, device);
    if (transpose_x && is_matrix(a)) a.handle = mirrored(a.handle);
    if (transpose_y && is_matrix(b)) b.handle = mirrored(b.handle);
    // tcrossprod() of two vectors is their outer product.
    if (transpose_y && !is_matrix(a) && !is_matrix(b)) {
      a.handle = reshaped(a.handle, {size_of(a.handle), 1});
    }
    make_matrices(a, b);
    return to_r({product(a, b), doubles});
  }));
}

}  // namespace longaxis
