# var(), sd(), cov() and cor().

flat_variance <- function(x, na.rm = FALSE) {
  .Call(R_swig_flat_variance, x, check_flag(na.rm, "na.rm"), FALSE)
}

variance <- function(x, y = NULL, na.rm = FALSE, use = NULL) {
  use <- use %||% if (check_flag(na.rm, "na.rm")) "na.or.complete" else "everything"
  if (!is.null(y) || lx_ndim(x) == 2) {
    return(association("cov", x, y, use))
  }
  if (any(check_use(use) == c("everything", "na.or.complete"))) {
    return(flat_variance(x, check_use(use) != "everything"))
  }
  association("cov", x, x, use)
}

covariance <- function(x, y, ...) association("cov", x, y, ...)
correlation <- function(x, y, ...) association("cor", x, y, ...)

check_use <- function(use) {
  uses <- c("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
  place <- pmatch(use, uses)
  if (!isTRUE(place > 0)) fail("invalid 'use' argument")
  uses[[place]]
}

association <- function(name, x, y, use = "everything",
                        method = c("pearson", "kendall", "spearman")) {
  use <- check_use(use)
  method <- match.arg(method)
  if (is.null(y) && lx_ndim(x) != 2) fail("supply both 'x' and 'y' or a matrix-like 'x'")
  sides <- lapply(c(list(x), if (!is.null(y)) list(y)), function(side) {
    core_like("lazy", moved_beside(as_columns(side, "x"), if (is_array(x)) x else y))
  })
  if (nrow(sides[[1]]) != nrow(sides[[length(sides)]])) fail("incompatible dimensions")
  absent <- lapply(sides, lines_have_missing, 1)
  if (is_for_base_r(name, sides, use, method, any(unlist(absent)))) {
    return(get(name, asNamespace("stats"))(for_base_r(x), for_base_r(y), use, method))
  }
  result <- associated(name, sides, absent, use, method)
  if (lx_ndim(x) != 2 && lx_ndim(y) != 2) dim(result) <- NULL
  labelled(result, unname(c(matrix_labels(x)[2], matrix_labels(y %||% x)[2])))
}

# Pairwise ranks differ for each pair of columns.
is_for_base_r <- function(name, sides, use, method, has_na) {
  ranks_pairs <- method == "spearman" && use == "pairwise.complete.obs" && (has_na || name == "cov")
  method == "kendall" || ranks_pairs || any(lengths(sides) == 0)
}

# `sides` is a list of x, and perhaps y. `absent` tells which of their columns have NA.
associated <- function(name, sides, absent, use, method) {
  skips <- any(unlist(absent)) && use != "everything"
  if (skips && use == "all.obs") fail("missing observations in cov/cor")
  numbers <- lapply(sides, lazy_doubles)
  count <- nrow(sides[[1]])
  if (skips && use != "pairwise.complete.obs") {
    incomplete <- Reduce(or, lapply(sides, function(x) core("any", missing_mask(x), 1, TRUE)))
    count <- count - count_true(incomplete)
    if (count == 0 && use == "complete.obs") fail("no complete element pairs")
    numbers <- lapply(numbers, function(x) core("where", incomplete, NaN, x))
  }
  if (method == "spearman") numbers <- lapply(numbers, function(x) core("rank", untracked(x), 0))
  compute <- function(kernel) {
    core(kernel, numbers[[1]], if (length(numbers) > 1) numbers[[2]], skip = if (skips) NaN)
  }
  result <- compute(if (name == "cor") "corrcoef" else "cov")
  if (is_recorded(result)) {
    return(result)
  }
  result <- as.matrix(result)
  if (anyNA(result)) {
    is_constant <- if (name == "cor") is.na(result) & is.finite(plain(compute("cov"))) else FALSE
    if (any(is_constant)) warning("the standard deviation is zero", call. = FALSE)
    # Only arithmetic with an infinity leaves NaN.
    is_nan <- count > 1 & !is_constant & (skips | !in_either(absent)) &
      in_either(lapply(numbers, columns_have_infinity))
    result[is.na(result)] <- base::ifelse(is_nan, NaN, NA)[is.na(result)]
  }
  is_unit <- name == "cor" && length(sides) == 1 && count > 1 && use != "pairwise.complete.obs"
  if (is_unit) diag(result) <- 1
  result
}

columns_have_infinity <- function(x) {
  read_values(core("any", core("isinf", x), 0))
}

# From a flag for each column of each side, whether either column of a pair has it.
in_either <- function(flags) {
  base::outer(flags[[1]], flags[[length(flags)]], `|`)
}
