# Base R does not dispatch these. Each hands all but longaxis arrays to the function that it masks.

# That may be another package's mask, such as Matrix's colSums() or bit64's order().
masked <- function(name) {
  place <- match("package:longaxis", search())
  below <- if (!is.na(place)) get0(name, as.environment(place + 1), mode = "function")
  below %||% get(name, asNamespace("stats"))
}

rowSums <- function(x, ...) {
  if (is_longaxis(x)) reduce_margin(x, "sum", "rows", ...) else masked("rowSums")(x, ...)
}

colSums <- function(x, ...) {
  if (is_longaxis(x)) reduce_margin(x, "sum", "columns", ...) else masked("colSums")(x, ...)
}

rowMeans <- function(x, ...) {
  if (is_longaxis(x)) reduce_margin(x, "mean", "rows", ...) else masked("rowMeans")(x, ...)
}

colMeans <- function(x, ...) {
  if (is_longaxis(x)) reduce_margin(x, "mean", "columns", ...) else masked("colMeans")(x, ...)
}

which <- function(x, ...) {
  if (is_longaxis(x)) true_positions(x, ...) else masked("which")(x, ...)
}

which.max <- function(x) {
  if (is_longaxis(x)) extreme_position(x, "argmax") else masked("which.max")(x)
}

which.min <- function(x) {
  if (is_longaxis(x)) extreme_position(x, "argmin") else masked("which.min")(x)
}

var <- function(x, ...) {
  if (any_longaxis(x, ...)) variance(x, ...) else masked("var")(x, ...)
}

sd <- function(x, ...) {
  if (is_longaxis(x)) sqrt(flat_variance(x, ...)) else masked("sd")(x, ...)
}

order <- function(...) {
  if (any_longaxis(...)) ordering(...) else masked("order")(...)
}

# Base R's own four assign to their first argument, which would change the caller's array.

pmin <- function(..., na.rm = FALSE) {
  if (!any_longaxis(...)) {
    return(masked("pmin")(..., na.rm = na.rm))
  }
  parallel_extremes("less", list(...), na.rm)
}

pmax <- function(..., na.rm = FALSE) {
  if (!any_longaxis(...)) {
    return(masked("pmax")(..., na.rm = na.rm))
  }
  parallel_extremes("greater", list(...), na.rm)
}

replace <- function(x, ...) {
  masked("replace")(if (is_longaxis(x)) lx_copy(x) else x, ...)
}

ave <- function(x, ...) {
  masked("ave")(if (is_longaxis(x)) as.vector(x) else x, ...)
}

any_longaxis <- function(...) {
  any(vapply(list(...), is_longaxis, NA))
}
