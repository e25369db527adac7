# svd(), solve() and chol(). The results are R's own, unless they are tracked.

# A matrix as it is, and anything else as one column. Doubles must hold its values.
as_columns <- function(value, name) {
  x <- as_operand(value, name)
  if (r_type_of(x) == "integer64") check_exact(x)
  if (rank_of(x) == 2) x else reshaped(x, c(length(x), 1))
}

# The library would work in float32 for narrower floats.
as_double_matrix <- function(value, name) {
  lazy_doubles(as_columns(value, name))
}

as_result <- function(x) {
  if (is_recorded(x)) published(x) else plain(x)
}

check_finite <- function(x) {
  if (!read_values(core("all", core("isfinite", x)))) fail("infinite or missing values in 'x'")
}

singular_values <- function(x, nu = min(dim(x)), nv = min(dim(x))) {
  x <- as_double_matrix(x, "x")
  check_finite(x)
  if (length(x) == 0) fail("a dimension is zero")
  wanted <- base::pmin(shape_of(x), c(check_whole(nu, "nu", 0), check_whole(nv, "nv", 0)))
  if (all(wanted == 0)) {
    return(list(d = as_result(core("svdvals", x))))
  }
  factors <- core_all("svd", x, any(wanted > min(shape_of(x))))
  leading <- function(vectors, count) {
    if (count > 0) as_result(part_of(vectors, 0, c(nrow(vectors), count)))
  }
  result <- list(d = as_result(factors[[2]]))
  result$u <- leading(factors[[1]], wanted[[1]])
  result$v <- leading(mirrored(factors[[3]]), wanted[[2]])
  result
}

# Base R has the last word on what the library refuses, and so gives its own error.
or_else <- function(ours, theirs) {
  tryCatch(ours, longaxis_invalid_argument = function(error) NULL) %||% theirs
}

solve.longaxis <- function(a, b, tol = .Machine$double.eps, ...) {
  is_inverse <- missing(b)
  is_ours <- is_array(a) && length(a) > 0 && (is_inverse || (is_operand(b) && length(b) > 0))
  or_else(
    if (is_ours) solution(borrowed(a), if (!is_inverse) borrowed(b), tol),
    if (is_inverse) solve(for_base_r(a), tol = tol) else solve(for_base_r(a), for_base_r(b), tol)
  )
}

# NULL if `a` may be nearly singular. One more right-hand side, which has no pattern, tells that.
solution <- function(a, b, tol) {
  system <- as_double_matrix(a, "a")
  size <- nrow(system)
  probe <- cos(seq_len(size)^2)
  given <- if (is.null(b)) core("eye", size) else as_double_matrix(b, "b")
  sides <- lapply(list(given, as_double_matrix(probe, "probe")), moved_beside, system)
  solved <- core("solve", system, core("concat", sides, 1))
  norm_of <- function(x) read_doubles(core("max", core("sum", core("abs", untracked(x)), 0)))
  growth <- norm_of(part_of(solved, c(0, ncol(given)), c(size, 1))) / sum(abs(probe))
  if (!isTRUE(norm_of(system) * growth * tol * size < 2^-10)) {
    return(NULL)
  }
  result <- copied(part_of(solved, 0, shape_of(given)))
  rows <- unname(matrix_labels(a)[2])
  if (!is.null(b) && lx_ndim(b) != 2) {
    return(as_result(labelled(flattened(result), rows)))
  }
  labels <- c(rows, unname(if (is.null(b)) matrix_labels(a)[1] else matrix_labels(b)[2]))
  as_result(if (any(lengths(labels) > 0)) labelled(result, labels) else result)
}

chol.longaxis <- function(x, pivot = FALSE, ...) {
  factor <- function(x) {
    numbers <- as_double_matrix(x, "x")
    check_finite(core("triu", numbers))
    as_result(labelled_like(core("cholesky", numbers, TRUE), x))
  }
  is_ours <- is_array(x) && rank_of(x) == 2 && length(x) > 0 && isFALSE(pivot)
  or_else(if (is_ours) factor(borrowed(x)), chol(for_base_r(x), pivot = pivot, ...))
}
