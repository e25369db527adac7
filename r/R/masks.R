# Base R does not dispatch these, so the package masks them. Without an array among its arguments,
# each goes on to the function that it masks, which may be another package's. It does so as a
# generic goes to a method, since only that keeps the arguments and the caller exactly as they were.

rowSums <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$rowSums)
  reduce_margin(borrowed(x), "sum", "rows", ...)
}

colSums <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$colSums)
  reduce_margin(borrowed(x), "sum", "columns", ...)
}

rowMeans <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$rowMeans)
  reduce_margin(borrowed(x), "mean", "rows", ...)
}

colMeans <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$colMeans)
  reduce_margin(borrowed(x), "mean", "columns", ...)
}

which <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$which)
  true_positions(borrowed(x), ...)
}

which.max <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$which.max)
  extreme_position(borrowed(x), "argmax", ...)
}

which.min <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$which.min)
  extreme_position(borrowed(x), "argmin", ...)
}

sd <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$sd)
  sqrt(flat_variance(borrowed(x), ...))
}

var <- function(x, y = NULL, ...) {
  if (!is_array(x) && (missing(y) || !is_array(y))) UseMethod("masked", on_to$var)
  of_two("var", variance, x, y, ...)
}

cov <- function(x, y = NULL, ...) {
  if (!is_array(x) && (missing(y) || !is_array(y))) UseMethod("masked", on_to$cov)
  of_two("cov", covariance, x, y, ...)
}

cor <- function(x, y = NULL, ...) {
  if (!is_array(x) && (missing(y) || !is_array(y))) UseMethod("masked", on_to$cor)
  of_two("cor", correlation, x, y, ...)
}

svd <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$svd)
  singular_values(borrowed(x), ...)
}

rank <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$rank)
  published(ranks(borrowed(x), ...))
}

rle <- function(x, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$rle)
  run_length_encoding(borrowed(x), ...)
}

outer <- function(X, Y, FUN = "*", ...) {
  if (!is_array(X) && !is_array(Y)) UseMethod("masked", on_to$outer)
  # Base R multiplies in doubles here.
  if (identical(FUN, "*") && (is.integer(X) || is.logical(X))) X <- X * 1
  FUN <- match.fun(FUN)
  of_two("outer", outer_product, X, Y, FUN, ...)
}

`%o%` <- function(X, Y) {
  if (!is_array(X) && !is_array(Y)) UseMethod("masked", on_to$`%o%`)
  outer(X, Y)
}

`%in%` <- function(x, table) {
  if (!is_array(x) && !is_array(table)) UseMethod("masked", on_to$`%in%`)
  of_two("%in%", membership, x, table)
}

order <- function(...) {
  arguments <- borrowed_each(list(...))
  if (!any_array(arguments)) UseMethod("masked", on_to$order)
  of_many("order", ordering, arguments, "method")
}

pmin <- function(...) {
  arguments <- borrowed_each(list(...))
  if (!any_array(arguments)) UseMethod("masked", on_to$pmin)
  of_many("pmin", parallel_minima, arguments)
}

pmax <- function(...) {
  arguments <- borrowed_each(list(...))
  if (!any_array(arguments)) UseMethod("masked", on_to$pmax)
  of_many("pmax", parallel_maxima, arguments)
}

ifelse <- function(test, yes, no) {
  if (!is_array(test)) UseMethod("masked", on_to$ifelse)
  chosen(borrowed(test), yes, no)
}

sweep <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  if (!is_array(x)) UseMethod("masked", on_to$sweep)
  FUN <- match.fun(FUN)
  swept(x, MARGIN, STATS, FUN, check.margin, ...)
}

table <- function(...) {
  arguments <- borrowed_each(list(...))
  if (!any_array(arguments)) UseMethod("masked", on_to$table)
  spelled <- as.list(substitute(list(...)))[-1]
  tabulated(arguments, spelled)
}

apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
  if (!is_array(X)) UseMethod("masked", on_to$apply)
  FUN <- match.fun(FUN)
  result <- if (isTRUE(simplify)) applied(borrowed(X), plain(MARGIN), FUN, list(...))
  result %||% base::apply(X, MARGIN, FUN, ..., simplify = simplify)
}

# R dispatches the products itself from 4.3 and 4.4 on, and NAMESPACE makes these its methods.
multiply <- function(x, y) {
  of_two("%*%", matrix_product, x, y)
}

cross_product <- function(x, y = NULL, ...) {
  of_two("crossprod", transpose_times, x, y)
}

transposed_cross_product <- function(x, y = NULL, ...) {
  of_two("tcrossprod", times_transpose, x, y)
}

if (getRversion() < "4.3.0") {
  `%*%` <- function(x, y) {
    if (!is_array(x) && !is_array(y)) UseMethod("masked", on_to$`%*%`)
    multiply(x, y)
  }
}

if (getRversion() < "4.4.0") {
  crossprod <- function(x, y = NULL, ...) {
    if (!is_array(x) && (missing(y) || !is_array(y))) UseMethod("masked", on_to$crossprod)
    cross_product(x, y)
  }

  tcrossprod <- function(x, y = NULL, ...) {
    if (!is_array(x) && (missing(y) || !is_array(y))) UseMethod("masked", on_to$tcrossprod)
    transposed_cross_product(x, y)
  }
}

any_array <- function(values) {
  for (value in values) if (is_array(value)) return(TRUE)
  FALSE
}

# Beside an object that is not just numbers, an array goes to the masked function as R's own data.
of_two <- function(name, ours, x, y, ...) {
  force(name)
  force(ours)
  if (is_operand(x) && (is.null(y) || is_operand(y)) && (is_array(x) || is_array(y))) {
    published(ours(borrowed(x), borrowed(y), ...))
  } else {
    masked(name)(for_base_r(x), for_base_r(y), ...)
  }
}

of_many <- function(name, ours, arguments, options = NULL) {
  operands <- arguments
  operands[options] <- NULL
  for (x in operands) {
    if (!is_operand(x)) {
      return(do.call(masked(name), lapply(arguments, for_base_r)))
    }
  }
  published(do.call(ours, arguments))
}

# ---- Finding the masked function ----

attached <- new.env()

mask_names <- c(
  "rowSums", "colSums", "rowMeans", "colMeans", "which", "which.max", "which.min", "sd", "var",
  "outer", "%o%", "%in%", "order", "pmin", "pmax", "ifelse", "sweep", "table", "apply",
  "cov", "cor", "svd", "rank", "rle", "%*%", "crossprod", "tcrossprod"
)

# An object for each, whose class picks the masked function as its method.
on_to <- sapply(mask_names, function(name) structure(list(), class = name), simplify = FALSE)

masked <- function(name) {
  below <- if (!is.null(attached$place)) get0(name, parent.env(attached$place), mode = "function")
  below %||% get(name, asNamespace("stats"))
}

# The method is looked up each time, since packages come and go.
bind_masked_functions <- function() {
  methods <- topenv()[[".__S3MethodsTable__."]]
  for (name in mask_names) {
    look_up <- as.function(list(call("masked", name)), topenv())
    makeActiveBinding(paste0("masked.", name), look_up, methods)
  }
}
