# Matrix and outer products.

matrix_product <- function(x, y) {
  operands <- as_matrices(as_operand(x, "x"), as_operand(y, "y"))
  model <- if (is_longaxis(x)) x else y
  x <- moved_beside(operands[[1]], model)
  y <- moved_beside(operands[[2]], model)
  if (ncol(x) != nrow(y)) {
    fail("x is ", shape_text(dim(x)), " and y is ", shape_text(dim(y)), ", which do not conform")
  }
  if (!any(vapply(operands, function(each) is_coded(each) && anyNA(each), NA))) {
    double_product(x, y)
  } else if (any_recorded(operands)) {
    double_product(as_double_block(x), as_double_block(y))
  } else {
    product_by_tiles(x, y)
  }
}

# Transposed, so that the result is laid out by column.
double_product <- function(x, y) {
  mirrored(core("matmul", mirrored(y), mirrored(x), dtype = c_dtype("float64")))
}

# A code has to become NA, which takes a float64 copy of each tile.
product_by_tiles <- function(x, y) {
  result <- filled(0, "float64", x, as.double(c(nrow(x), ncol(y))))
  extents <- as.double(c(nrow(x), ncol(x), ncol(y)))
  for_each_box(extents, tile_extents(extents), "%*%", function(starts, counts) {
    tile <- function(matrix, axes) as_double_block(part_of(matrix, starts[axes], counts[axes]))
    sums <- part_of(result, starts[-2], counts[-2])
    core("add", sums, double_product(tile(x, 1:2), tile(y, 2:3)), out = sums)
  })
  result
}

# A vector is a row or a column, whichever conforms, as in base R.
as_matrices <- function(x, y) {
  as_row <- function(vector) reshaped(vector, c(1, length(vector)))
  rows_of_y <- if (rank_of(y) == 2) nrow(y) else length(y)
  if (rank_of(x) != 2) x <- if (length(x) == rows_of_y) as_row(x) else as_columns(x, "x")
  if (rank_of(y) != 2) y <- if (length(y) == ncol(x)) as_columns(y, "y") else as_row(y)
  list(x, y)
}

# Square tiles, except that a short axis leaves its room to the longest.
tile_extents <- function(extents) {
  box <- base::pmax(1, base::pmin(extents, floor(sqrt(block_size()))))
  longest <- base::which.max(extents)
  base::replace(box, longest, block_size() %/% max(box[-longest]))
}

# For crossprod() and tcrossprod(). The product takes a vector either way.
transposed_if_matrix <- function(x) {
  if (lx_ndim(x) == 2) t(x) else x
}

outer_product <- function(x, y, combine, ...) {
  x <- as_operand(x, "X")
  y <- as_operand(y, "Y")
  shape <- c(shape_of(x), shape_of(y))
  y <- expanded(reshaped(y, c(rep(1, rank_of(x)), shape_of(y))), shape)
  x <- expanded(x, shape)
  combine(x, y, ...)
}

if (getRversion() < "4.3.0") {
  `%*%` <- function(x, y) {
    if (is_longaxis(x) || is_longaxis(y)) matrix_product(x, y) else masked("%*%")(x, y)
  }
} else {
  `%*%.longaxis` <- matrix_product
}
