# var() and sd().

flat_variance <- function(x, na.rm = FALSE) {
  .Call(R_swig_flat_variance, x, check_flag(na.rm, "na.rm"), FALSE)
}

variance <- function(x, y = NULL, na.rm = FALSE, use = NULL) {
  na.rm <- check_flag(na.rm, "na.rm")
  if (!is.null(use)) {
    if (!identical(use, "everything") && !identical(use, "na.or.complete")) {
      return(stats::var(for_base_r(x), for_base_r(y), na.rm, use))
    }
    na.rm <- use != "everything"
  }
  if (is.null(y) && lx_ndim(x) != 2) {
    return(flat_variance(x, na.rm))
  }
  result <- covariance(as_columns(x, "x"), as_columns(y %||% x, "y"), na.rm)
  if (lx_ndim(x) != 2 && lx_ndim(y) != 2) dim(result) <- NULL
  labelled(result, unname(c(matrix_labels(x)[2], matrix_labels(y %||% x)[2])))
}

as_columns <- function(value, name) {
  x <- as_operand(value, name)
  if (rank_of(x) == 2) x else reshaped(x, c(length(x), 1))
}

# As a column.
incomplete_rows <- function(x) {
  if (ncol(x) == 1) missing_mask(x) else core("any", missing_mask(x), 1, TRUE)
}

# The centred values are deferred, so that the product is one pass after those for the means.
covariance <- function(x, y, na.rm) {
  if (nrow(x) != nrow(y)) fail("x has ", nrow(x), " rows, but y has ", nrow(y))
  x <- core_like("lazy", x)
  y <- core_like("lazy", y)
  is_tracked <- any_recorded(list(x, y))
  incomplete <- if (na.rm) or(incomplete_rows(x), incomplete_rows(y))
  count <- nrow(x) - if (na.rm) count_true(incomplete) else 0
  if (count < 2) {
    return(matrix(NA_real_, ncol(x), ncol(y)))
  }
  complete <- function(values) if (na.rm) core("where", incomplete, 0, values) else values
  centred <- function(columns) {
    values <- converted(columns, element_type("float64"), "x")
    complete(core("subtract", values, core("divide", core("sum", complete(values), 0), count)))
  }
  products <- with_temporaries(transpose_times(centred(x), centred(y)) / (count - 1))
  if (is_tracked) {
    return(products)
  }
  products <- as.matrix(products)
  if (!na.rm) {
    products[lines_have_missing(x, 1), ] <- NA
    products[, lines_have_missing(y, 1)] <- NA
  }
  products
}
