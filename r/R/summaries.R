# The Summary group, and the other reductions that have kernels.

Summary.longaxis <- function(..., na.rm = FALSE) {
  if (...length() == 1 && is_array(..1) && !is_recorded(..1)) {
    values <- shrunk(borrowed(..1), .Generic, na.rm, finite = FALSE)
    if (inherits(values, "integer64")) values <- for_caller(values, parent.frame())
    is_truth <- .Generic == "any" || .Generic == "all"
    is_final <- length(values) > 0 && (is_truth || !is.logical(values))
    return(if (is_final) values else get(.Generic)(values, na.rm = na.rm))
  }
  summarized(.Generic, borrowed_each(list(...)), check_flag(na.rm, "na.rm"))
}

# Each array shrinks to a short vector with the same summary, and base R combines those.
summarized <- function(generic, arguments, na.rm) {
  finite <- generic == "range" && isTRUE(arguments$finite)
  if (generic != "any" && generic != "all" && any_recorded(arguments)) {
    return(recorded_summary(generic, arguments, na.rm, finite))
  }
  # The NaN that comes of Inf - Inf is not missing data, and must stay.
  is_arithmetic <- generic == "sum" || generic == "prod"
  parts <- arguments
  has_wide <- FALSE
  for (i in seq_along(parts)) {
    x <- parts[[i]]
    x <- if (is_array(x)) shrunk(x, generic, na.rm, finite) else plain(x)
    if (is_arithmetic && na.rm && !is_array(parts[[i]])) x <- get(generic)(x, na.rm = TRUE)
    has_wide <- has_wide || inherits(x, "integer64")
    parts[i] <- list(x)
  }
  if (has_wide) {
    if (generic == "range") parts$finite <- NULL
    if (finite) parts <- lapply(parts, function(x) x[is.finite(x)])
    # Base R would take the bits of an integer64 that is not the first argument for a double.
    parts <- list(as.integer64(joined(parts)))
  }
  do.call(generic, c(parts, na.rm = na.rm && !is_arithmetic))
}

shrunk <- function(x, generic, na.rm, finite) {
  switch(generic,
    sum = ,
    prod = reduce_lines(x, generic, NULL, na.rm),
    min = ,
    max = extreme(x, generic, na.rm),
    range = extremes(if (finite) x[is.finite(x)] else x, na.rm),
    .Call(R_swig_truth, x, generic, na.rm, FALSE)
  )
}

recorded_summary <- function(generic, arguments, na.rm, finite) {
  if (generic == "range") arguments$finite <- NULL
  x <- if (length(arguments) == 1) arguments[[1]] else joined(arguments)
  if (finite) x <- x[is.finite(x)]
  skip <- skipped(x, na.rm)
  switch(generic,
    range = c(core("min", x, skip = skip), core("max", x, skip = skip)),
    min = ,
    max = core(generic, x, skip = skip),
    core(generic, x, dtype = "float64", skip = skip)
  )
}

# What a reduction skips. A code is never a number, so it goes even where NA stays.
skipped <- function(x, na.rm) {
  if (na.rm) missing_value(x) else code_of(x)
}

# Along some axes, or with NULL over everything.
reduce_lines <- function(x, kernel, axes, na.rm) {
  .Call(R_swig_reduce_lines, x, kernel, if (!is.null(axes)) axes - 1, na.rm, FALSE)
}

# Empty if there is nothing to choose from, so that base R gives its Inf and its warning.
extreme <- function(x, kernel, na.rm) {
  .Call(R_swig_extreme, x, kernel, na.rm, FALSE)
}

extremes <- function(x, na.rm) {
  c(extreme(x, "min", na.rm), extreme(x, "max", na.rm))
}

reduce_margin <- function(x, kernel, margin, na.rm = FALSE, dims = 1) {
  shape <- shape_of(x)
  if (length(shape) < 2) fail("x must have two axes or more")
  if (check_whole(dims, "dims", lowest = 1) >= length(shape)) {
    refuse(dims, "dims", paste("below", length(shape)))
  }
  axes <- if (margin == "columns") seq_len(dims) else (dims + 1):length(shape)
  values <- reduce_lines(x, kernel, axes, check_flag(na.rm, "na.rm"))
  if (length(shape) - length(axes) > 1) dim(values) <- shape[-axes]
  labelled(values, labels_of(x)[-axes])
}

mean.longaxis <- method_of(function(x, trim = 0, na.rm = FALSE, ...) {
  na.rm <- check_flag(na.rm, "na.rm")
  if (!is_plain_number(trim) || length(trim) != 1 || is.na(trim)) refuse(trim, "trim", "one number")
  if (trim > 0) {
    return(trimmed_mean(x, trim, na.rm))
  }
  reduce_lines(x, "mean", NULL, na.rm)
})

extreme_position <- function(x, kernel) {
  position <- .Call(R_swig_extreme_position, x, kernel, FALSE)
  if (length(position) > 0) labelled(position, list(names(x)[position])) else position
}

true_positions <- function(x, arr.ind = FALSE, useNames = TRUE) {
  positions <- .Call(R_swig_true_positions, x, FALSE)
  if (!check_flag(arr.ind, "arr.ind") || rank_of(x) < 2) {
    return(labelled(positions, list(names(x)[positions])))
  }
  shape <- shape_of(x)
  strides <- flat_strides(shape)
  coordinates <- t(base::outer(strides, positions - 1, function(s, p) p %/% s) %% shape) + 1
  labels <- if (length(shape) == 2) c("row", "col") else paste0("dim", seq_along(shape))
  if (any(nzchar(names(dimnames(x))))) labels <- names(dimnames(x))
  rows <- dimnames(x)[[1]][coordinates[, 1]]
  labelled(coordinates, if (check_flag(useNames, "useNames")) list(rows, labels))
}
