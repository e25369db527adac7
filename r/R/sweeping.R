# ifelse(), sweep() and scale(). Base R's make vectors of the array's size, and these make deferred
# expressions.

# As in base R, a branch that no element takes is not evaluated, and has no say in the type.
chosen <- function(test, yes, no) {
  truth <- if (r_type_of(test) == "logical") test else test != 0L
  takes <- function(value) native(R_swig_has_truth_value, truth, value)
  branches <- c(if (takes(TRUE)) list(borrowed(yes)), if (takes(FALSE)) list(borrowed(no)))
  if (!all(vapply(branches, function(x) is_operand(x) && length(x) > 0, NA))) {
    return(masked("ifelse")(for_base_r(test), for_base_r(yes), for_base_r(no)))
  }
  branches <- rep_len(if (length(branches) > 0) lapply(branches, recycled_like, test) else NA, 2)
  published(attributed_like(
    native(R_swig_choose_elements, truth, branches[[1]], branches[[2]]), test
  ))
}

# An operand that repeats over x as rep(value, length.out = length(x)) would.
recycled_like <- function(value, x) {
  shape <- shape_of(x)
  if (length(value) == 1) {
    return(if (is_array(value)) reshaped(value, numeric()) else value[[1]])
  }
  value <- as_operand(value, "an argument")
  leading <- match(length(value), cumprod(shape))
  if (is.na(leading)) {
    return(reshaped(recycled(value, length(x)), shape))
  }
  reshaped(value, if (length(value) == length(x)) shape else shape[seq_len(leading)])
}

swept <- function(x, MARGIN, STATS, FUN, check.margin, ...) {
  shape <- shape_of(x)
  axes <- if (is.character(MARGIN)) match(MARGIN, names(dimnames(x))) else plain(MARGIN)
  if (!suits_margin(STATS, axes, shape)) {
    return(masked("sweep")(x, MARGIN, STATS, FUN, check.margin, ...))
  }
  FUN(x, published(spread_over(x, STATS, axes)), ...)
}

# Base R has a rule, a warning or an error for each other case.
suits_margin <- function(values, axes, shape) {
  if (!is_operand(values) || length(shape) < 2 || !all(axes %in% seq_along(shape))) {
    return(FALSE)
  }
  extents <- shape[axes]
  own <- dim(values) %||% length(values)
  is_vector_for_all <- is.null(dim(values)) && (own == 1 || own == prod(extents))
  length(axes) > 0 && !anyDuplicated(axes) &&
    (is_vector_for_all || identical(as.double(own[own != 1]), extents[extents != 1]))
}

# A view with the shape of x, whose elements vary only along `axes`.
spread_over <- function(x, values, axes) {
  shape <- shape_of(x)
  values <- moved_beside(copied(as_operand(values, "STATS")), x)
  own <- padded(reshaped(values, if (length(values) == 1) 1 else shape[axes]), length(shape))
  expanded(permuted(own, match(seq_along(shape), union(axes, seq_along(shape)))), shape)
}

scale.longaxis <- method_of(function(x, center = TRUE, scale = TRUE) {
  x <- if (rank_of(x) == 2) {
    attributed_like(alias_of(x), x)
  } else {
    labelled(reshaped(x, c(length(x), 1)), list(names(x), NULL))
  }
  result <- standardized(x, center, scale)
  if (!isTRUE(center) || !isTRUE(scale) || is_recorded(x)) {
    return(result)
  }
  # The rounding of a constant column's mean would be scaled up to a spread of 1.
  means <- attr(result, "scaled:center")
  spreads <- attr(result, "scaled:scale")
  suspects <- base::which(spreads > 0 & spreads < abs(means) * 2^-40)
  if (length(suspects) == 0) {
    return(result)
  }
  errors <- colMeans(standardized(x, means, FALSE), na.rm = TRUE)
  standardized(x, replace(means, suspects, (means + errors)[suspects]), TRUE)
})

standardized <- function(x, center, scale) {
  center <- per_column(center, "center", x, colMeans(x, na.rm = TRUE))
  x <- adjusted(x, `-`, center, "scaled:center")
  adjusted(x, `/`, per_column(scale, "scale", x, root_mean_squares(x)), "scaled:scale")
}

adjusted <- function(x, operator, values, attribute) {
  if (is.null(values)) {
    return(x)
  }
  result <- operator(x, spread_over(x, values, 2))
  native(R_swig_set_attribute, result, attribute, lx_no_grad(plain(values)))
}

# NULL if x is to stay as it is.
per_column <- function(given, name, x, by_default) {
  if (is.logical(given)) {
    return(if (check_flag(given, name)) by_default)
  }
  if (length(given) != ncol(x)) {
    fail(name, " has ", length(given), " values, but x has ", ncol(x), " columns")
  }
  if (is.numeric(given)) given else as.numeric(given)
}

root_mean_squares <- function(x) {
  x <- labelled_like(core_like("lazy", x), x)
  sqrt(colSums(x^2, na.rm = TRUE) / base::pmax(1, nrow(x) - colSums(is.na(x)) - 1))
}
