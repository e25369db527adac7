# Matrix and outer products.

matrix_product <- function(x, y) {
  operands <- as_matrices(as_operand(x, "x"), as_operand(y, "y"))
  model <- if (is_array(x)) x else y
  labels <- c(matrix_labels(x)[1], matrix_labels(y)[2])
  x <- moved_beside(operands[[1]], model)
  y <- moved_beside(operands[[2]], model)
  if (ncol(x) != nrow(y)) {
    fail("x is ", shape_text(dim(x)), " and y is ", shape_text(dim(y)), ", which do not conform")
  }
  result <- if (!any(vapply(operands, function(each) is_coded(each) && has_missing(each), NA))) {
    double_product(x, y)
  } else if (any_recorded(operands)) {
    double_product(as_double_block(x), as_double_block(y))
  } else {
    product_by_tiles(x, y)
  }
  labelled(result, if (any(lengths(labels) > 0)) labels)
}

matrix_labels <- function(x) {
  if (length(dim(x)) == 2) all_labels_of(x) else list(NULL, NULL)
}

transpose_times <- function(x, y) {
  matrix_product(transposed_if_matrix(x), y %||% x)
}

times_transpose <- function(x, y) {
  y <- y %||% x
  if (lx_ndim(x) != 2 && lx_ndim(y) != 2) x <- as_columns(x, "x")
  matrix_product(x, transposed_if_matrix(y))
}

as_double_block <- function(x) {
  if (dtype_of(x) == "float64") x else converted(x, element_type("float64"), "x")
}

# Transposed, so that the result is laid out by column.
double_product <- function(x, y) {
  force(x)
  force(y)
  with_temporaries(mirrored(core("matmul", mirrored(y), mirrored(x), dtype = "float64")))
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
  replace(box, longest, block_size() %/% max(box[-longest]))
}

# The product takes a vector either way.
transposed_if_matrix <- function(x) {
  if (lx_ndim(x) != 2) x else if (is_array(x)) transposed(x) else t(x)
}

outer_product <- function(x, y, combine, ...) {
  labels <- c(all_labels_of(x), all_labels_of(y))
  x <- as_operand(x, "X")
  y <- as_operand(y, "Y")
  shape <- c(shape_of(x), shape_of(y))
  y <- expanded(reshaped(y, c(rep(1, rank_of(x)), shape_of(y))), shape)
  result <- combine(expanded(x, shape), y, ...)
  if (length(shape) > 1 && !identical(lx_shape(result), shape)) dim(result) <- shape
  if (any(lengths(labels) > 0) && length(shape) > 1) dimnames(result) <- labels
  result
}
