# Matrix and outer products.

matrix_product <- function(x, y, transpose_x = FALSE, transpose_y = FALSE) {
  result <- .Call(R_swig_multiply_matrices, x, y, transpose_x, transpose_y, FALSE)
  if (is.null(labels_of(x)) && is.null(labels_of(y))) {
    return(result)
  }
  labels <- c(matrix_labels(x)[1 + transpose_x], matrix_labels(y)[2 - transpose_y])
  if (any(lengths(labels) > 0)) labelled(result, labels) else result
}

matrix_labels <- function(x) {
  labels <- labels_of(x)
  if (length(labels) == 2) labels else list(NULL, NULL)
}

transpose_times <- function(x, y) {
  matrix_product(x, y %||% x, transpose_x = TRUE)
}

times_transpose <- function(x, y) {
  matrix_product(x, y %||% x, transpose_y = TRUE)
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
