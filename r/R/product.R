# The matrix product, tile by tile through the BLAS that R uses.

matrix_product <- function(x, y) {
  operands <- as_matrices(as_operand(x, "x"), as_operand(y, "y"))
  x <- operands[[1]]
  y <- operands[[2]]
  if (ncol(x) != nrow(y)) {
    fail("x is ", shape_text(dim(x)), " and y is ", shape_text(dim(y)), ", which do not conform")
  }
  result <- filled(0, "float64", x, as.double(c(nrow(x), ncol(y))))
  extents <- as.double(c(nrow(x), ncol(x), ncol(y)))
  for_each_box(extents, tile_extents(extents), "%*%", function(starts, counts) {
    tile <- function(matrix, axes) read_tile(matrix, starts[axes], counts[axes])
    product <- as_longaxis(base::`%*%`(tile(x, 1:2), tile(y, 2:3)), device = lx_device(x))
    sums <- part_of(result, starts[-2], counts[-2])
    core("add", sums, product, out = sums)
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

read_tile <- function(x, starts, counts) {
  matrix(as.double(part_of(x, starts, counts)), counts[[1]], counts[[2]])
}

if (getRversion() < "4.3.0") {
  `%*%` <- function(x, y) {
    if (is_longaxis(x) || is_longaxis(y)) matrix_product(x, y) else masked("%*%")(x, y)
  }
} else {
  `%*%.longaxis` <- matrix_product
}
