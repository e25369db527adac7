# Base R does not dispatch these. Each hands all but longaxis arrays to the function that it masks.

# nolint start: object_name_linter.

rowSums <- function(x, na.rm = FALSE, dims = 1) {
  if (is_longaxis(x)) {
    reduce_margin(x, "sum", "rows", na.rm, dims)
  } else {
    base::rowSums(x, na.rm, dims)
  }
}

colSums <- function(x, na.rm = FALSE, dims = 1) {
  if (is_longaxis(x)) {
    reduce_margin(x, "sum", "columns", na.rm, dims)
  } else {
    base::colSums(x, na.rm, dims)
  }
}

rowMeans <- function(x, na.rm = FALSE, dims = 1) {
  if (is_longaxis(x)) {
    reduce_margin(x, "mean", "rows", na.rm, dims)
  } else {
    base::rowMeans(x, na.rm, dims)
  }
}

colMeans <- function(x, na.rm = FALSE, dims = 1) {
  if (is_longaxis(x)) {
    reduce_margin(x, "mean", "columns", na.rm, dims)
  } else {
    base::colMeans(x, na.rm, dims)
  }
}

which <- function(x, arr.ind = FALSE, useNames = TRUE) {
  if (is_longaxis(x)) true_positions(x, arr.ind, useNames) else base::which(x, arr.ind, useNames)
}

which.max <- function(x) {
  if (is_longaxis(x)) extreme_position(x, "argmax") else base::which.max(x)
}

which.min <- function(x) {
  if (is_longaxis(x)) extreme_position(x, "argmin") else base::which.min(x)
}

var <- function(x, y = NULL, na.rm = FALSE, use) {
  if (is_longaxis(x) || is_longaxis(y)) {
    variance(x, y, na.rm, if (!missing(use)) use)
  } else {
    stats::var(x, y, na.rm, use)
  }
}

sd <- function(x, na.rm = FALSE) {
  if (is_longaxis(x)) sqrt(flat_variance(x, check_flag(na.rm, "na.rm"))) else stats::sd(x, na.rm)
}

order <- function(..., na.last = TRUE, decreasing = FALSE, method = c("auto", "shell", "radix")) {
  if (any(vapply(list(...), is_longaxis, NA))) {
    ordering(list(...), na.last, decreasing)
  } else {
    base::order(..., na.last = na.last, decreasing = decreasing, method = method)
  }
}

# nolint end
