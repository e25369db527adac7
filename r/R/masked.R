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

crossprod <- function(x, y = NULL, ...) {
  if (!any_longaxis(x, y)) {
    return(masked("crossprod")(x, y, ...))
  }
  matrix_product(transposed_if_matrix(x), y %||% x)
}

tcrossprod <- function(x, y = NULL, ...) {
  if (!any_longaxis(x, y)) {
    return(masked("tcrossprod")(x, y, ...))
  }
  y <- y %||% x
  if (lx_ndim(x) != 2 && lx_ndim(y) != 2) x <- as_columns(x, "x")
  matrix_product(x, transposed_if_matrix(y))
}

outer <- function(X, Y, FUN = "*", ...) {
  if (!any_longaxis(X, Y)) {
    return(masked("outer")(X, Y, if (identical(FUN, "*")) FUN else match.fun(FUN), ...))
  }
  outer_product(X, Y, match.fun(FUN), ...)
}

`%o%` <- function(X, Y) {
  outer(X, Y)
}

# The package's own code comes here too, so plain vectors take the shortest way.
`%in%` <- function(x, table) {
  if (!is.object(x) && !is.object(table)) {
    return(match(x, table, 0L) > 0L)
  }
  if (any_longaxis(x, table)) membership(x, table) else masked("%in%")(x, table)
}

table <- function(...) {
  if (!any_longaxis(...)) {
    return(masked("table")(...))
  }
  tabulated(list(...), as.list(substitute(list(...)))[-1])
}

# Base R's own four assign to their first argument, which would change the caller's array.

pmin <- function(..., na.rm = FALSE) {
  if (!any_longaxis(...)) {
    return(masked("pmin")(..., na.rm = na.rm))
  }
  parallel_extremes("minimum", list(...), na.rm)
}

pmax <- function(..., na.rm = FALSE) {
  if (!any_longaxis(...)) {
    return(masked("pmax")(..., na.rm = na.rm))
  }
  parallel_extremes("maximum", list(...), na.rm)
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
