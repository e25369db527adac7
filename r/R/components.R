# prcomp(). A few components of a large matrix are found in passes over it, centred and scaled on
# the way, so that it is never copied.

# Up to this much work, a whole decomposition is quick, and gives every standard deviation.
little_to_decompose <- 2^27

prcomp.longaxis <- function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL,
                            rank. = NULL, ...) {
  chkDots(...)
  if (!is_array(x)) {
    return(prcomp(plain(x), retx, center, scale., tol, rank.))
  }
  x <- untracked(borrowed(x))
  z <- borrowed(scale(published(labelled_like(core_like("lazy", x), x)), center, scale.))
  if (any(attr(z, "scaled:scale") == 0, na.rm = TRUE)) {
    fail("cannot rescale a constant/zero column to unit variance")
  }
  if (length(z) == 0) fail("a dimension is zero")
  full_rank <- min(shape_of(z))
  count <- min(full_rank, if (!is.null(rank.)) check_whole(trunc(rank.), "rank.", lowest = 1))
  is_partial <- count < full_rank && length(z) * full_rank > little_to_decompose
  factors <- principal_factors(as_double_matrix(z, "x"), if (is_partial) count)
  divisor <- max(1, nrow(z) - 1)
  if (!is.null(tol)) count <- min(count, sum(factors$d > factors$d[[1]] * tol))
  leading <- function(vectors, rows) {
    labels <- c(rows, list(sprintf("PC%d", seq_len(count))))
    labelled(plain(part_of(vectors, 0, c(nrow(vectors), count))), labels)
  }
  result <- list(
    sdev = factors$d / sqrt(divisor), rotation = leading(factors$v, list(colnames(z))),
    center = attr(z, "scaled:center") %||% FALSE, scale = attr(z, "scaled:scale") %||% FALSE
  )
  if (retx) result$x <- leading(factors$scores, matrix_labels(z)[1])
  if (is_partial) result$total_variance <- factors$sum_of_squares / divisor
  structure(result, class = c(if (is_partial) "truncated_prcomp", "prcomp"))
}

# The first `count` of them, or with NULL all.
principal_factors <- function(z, count) {
  sum_of_squares <- read_doubles(core("vector_norm", z))^2
  if (!is.finite(sum_of_squares)) check_finite(z)
  factors <- if (is.null(count)) {
    core_all("svd", z, FALSE)
  } else {
    core_all("truncated_svd", z, count, seed = 1)
  }
  list(
    d = read_doubles(factors[[2]]), scores = core("multiply", factors[[1]], factors[[2]]),
    v = mirrored(factors[[3]]), sum_of_squares = sum_of_squares
  )
}

# Base R would take the variance of the components that were found for all there is.
summary.truncated_prcomp <- function(object, ...) {
  result <- NextMethod()
  shares <- object$sdev^2 / object$total_variance
  result$importance[2:3, ] <- round(rbind(shares, cumsum(shares)), 5)
  result
}

# Base R's product would copy an array into R.
predict.truncated_prcomp <- function(object, newdata, ...) {
  if (missing(newdata) || !is_array(newdata) || lx_ndim(newdata) != 2) {
    return(NextMethod())
  }
  columns <- rownames(object$rotation)
  is_in_order <- is.null(columns) || identical(columns, colnames(newdata))
  if (!is_in_order) newdata <- newdata[, columns, drop = FALSE]
  as_result(scale(newdata, object$center, object$scale) %*% object$rotation)
}
