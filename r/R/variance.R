# Variances in two passes, the second over blocks of centred values.

flat_variance <- function(x, na.rm = FALSE) {
  if (is_wide_data(x)) check_exact(x)
  centre <- mean(x, na.rm = na.rm)
  count <- length(x) - count_missing(x)
  if (count < 2 || (count < length(x) && !na.rm)) {
    return(NA_real_)
  }
  if (!is.finite(centre)) {
    return(NaN)
  }
  # The second sum would be 0 but for the rounding of the mean, which it corrects.
  sums <- sum_over_blocks(x, "var", function(block) {
    deviations <- core("subtract", as_double_block(block), centre)
    sum_of <- function(terms) read_as(core("sum", terms, skip = NaN), "float64")
    c(sum_of(core("multiply", deviations, deviations)), sum_of(deviations))
  })
  if (sums[[1]] == Inf) Inf else (sums[[1]] - sums[[2]]^2 / count) / (count - 1)
}

variance <- function(x, y = NULL, na.rm = FALSE, use = NULL) {
  na.rm <- check_flag(na.rm, "na.rm")
  if (!is.null(use)) {
    na.rm <- check_choice(use, "use", c("everything", "na.or.complete")) != "everything"
  }
  if (is.null(y) && lx_ndim(x) != 2) {
    return(flat_variance(x, na.rm))
  }
  result <- covariance(as_columns(x, "x"), as_columns(y %||% x, "y"), na.rm)
  if (lx_ndim(x) == 2 || lx_ndim(y) == 2) result else drop(result)
}

as_columns <- function(value, name) {
  x <- as_operand(value, name)
  if (rank_of(x) == 2) x else reshaped(x, c(length(x), 1))
}

covariance <- function(x, y, na.rm) {
  if (nrow(x) != nrow(y)) fail("x has ", nrow(x), " rows, but y has ", nrow(y))
  height <- max(1, block_size() %/% max(1, ncol(x), ncol(y)))
  sum_over_rows <- function(measure) {
    total <- measure(matrix(0, 0, ncol(x)), matrix(0, 0, ncol(y)))
    for_each_box(nrow(x), height, "var", function(start, count) {
      a <- read_tile(x, c(start, 0), c(count, ncol(x)))
      b <- read_tile(y, c(start, 0), c(count, ncol(y)))
      kept <- !na.rm | !base::rowSums(is.na(cbind(a, b)))
      total <<- total + measure(a[kept, , drop = FALSE], b[kept, , drop = FALSE])
    })
    total
  }
  sums <- sum_over_rows(function(a, b) c(nrow(a), base::colSums(a), base::colSums(b)))
  count <- sums[[1]]
  if (count < 2) {
    return(matrix(NA_real_, ncol(x), ncol(y)))
  }
  x_means <- sums[1 + seq_len(ncol(x))] / count
  y_means <- sums[1 + ncol(x) + seq_len(ncol(y))] / count
  products <- sum_over_rows(function(a, b) crossprod(sweep(a, 2, x_means), sweep(b, 2, y_means)))
  if (!na.rm) {
    products[lines_have_missing(x, 1), ] <- NA
    products[, lines_have_missing(y, 1)] <- NA
  }
  products / (count - 1)
}
