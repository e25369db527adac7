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

as_double_block <- function(x) {
  if (dtype_of(x) == "float64") x else converted(x, element_type("float64"), "x")
}

# Two passes over blocks of rows, the second with centred values.
covariance <- function(x, y, na.rm) {
  if (nrow(x) != nrow(y)) fail("x has ", nrow(x), " rows, but y has ", nrow(y))
  is_tracked <- any_recorded(list(x, y))
  height <- max(1, if (is_tracked) nrow(x) else block_size() %/% max(1, ncol(x), ncol(y)))
  sum_over_rows <- function(measure) {
    total <- 0
    for_each_box(nrow(x), height, "var", function(start, size) {
      blocks <- lapply(list(x, y), function(each) as_double_block(part_of(each, start, size)))
      if (na.rm) {
        incomplete <- Reduce(or, lapply(blocks, function(each) core("any", missing_mask(each), 1)))
        blocks <- lapply(blocks, function(each) core("mask_select", each, not(incomplete)))
      }
      total <<- lasting(total + measure(blocks))
    })
    total
  }
  count <- if (na.rm) sum_over_rows(function(blocks) nrow(blocks[[1]])) else nrow(x)
  if (count < 2) {
    return(matrix(NA_real_, ncol(x), ncol(y)))
  }
  means <- lapply(1:2, function(i) {
    sum_over_rows(function(blocks) core("sum", blocks[[i]], 0)) / count
  })
  products <- sum_over_rows(function(blocks) {
    centred <- Map(core, "subtract", blocks, means)
    transpose_times(centred[[1]], centred[[2]])
  }) / (count - 1)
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
