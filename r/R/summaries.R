# The Summary group, and the other reductions that have kernels.

# Each array shrinks to a short vector with the same summary, and base R combines those.
Summary.longaxis <- function(..., na.rm = FALSE) {
  na.rm <- check_flag(na.rm, "na.rm")
  arguments <- list(...)
  finite <- .Generic == "range" && isTRUE(arguments$finite)
  if (!.Generic %in% c("any", "all") && any_recorded(arguments)) {
    return(recorded_summary(.Generic, arguments, na.rm, finite))
  }
  shrink <- switch(.Generic,
    sum = function(x) total(x, na.rm = na.rm),
    prod = function(x) product(x, na.rm),
    min = ,
    max = function(x) extreme(x, .Generic, na.rm),
    range = function(x) extremes(if (finite) x[is.finite(x)] else x, na.rm),
    any = ,
    all = function(x) truth(x, .Generic)
  )
  parts <- lapply(arguments, function(x) if (is_longaxis(x)) shrink(x) else x)
  if (.Generic %in% c("sum", "prod") && na.rm) {
    # The NaN that comes of Inf - Inf is not missing data, and must stay.
    is_plain <- !vapply(arguments, is_longaxis, NA)
    parts[is_plain] <- lapply(parts[is_plain], .Generic, na.rm = TRUE)
    na.rm <- FALSE
  }
  if (any(vapply(parts, is.integer64, NA))) {
    if (.Generic == "range") parts$finite <- NULL
    if (finite) parts <- lapply(parts, function(x) x[is.finite(x)])
    parts <- list(joined_integer64(parts))
  }
  do.call(.Generic, c(parts, na.rm = na.rm))
}

recorded_summary <- function(generic, arguments, na.rm, finite) {
  if (generic == "range") arguments$finite <- NULL
  x <- if (length(arguments) == 1) arguments[[1]] else joined(do.call(as_parts, arguments))
  if (finite) x <- x[is.finite(x)]
  skip <- skipped(x, na.rm)
  switch(generic,
    range = c(core("min", x, skip = skip), core("max", x, skip = skip)),
    min = ,
    max = core(generic, x, skip = skip),
    core(generic, x, dtype = c_dtype("float64"), skip = skip)
  )
}

# Base R would take the bits of an integer64 that is not the first argument for a double.
joined_integer64 <- function(parts) {
  as.integer64(joined(do.call(as_parts, parts)))
}

total_type <- function(x) {
  type <- type_of(x)
  if (is_float(type$dtype)) {
    return(element_type("float64"))
  }
  r_type <- if (type$r_type == "integer64") "integer64" else "double"
  element_type(if (type$dtype == "uint64") "uint64" else "int64", r_type)
}

may_overflow_sum <- function(x) {
  dtype <- dtype_of(x)
  !is_float(dtype) && max(abs(limits_of(dtype))) * length(x) >= 2^63
}

check_totals <- function(totals, name, estimates) {
  if (any_true(has_overflowed(totals, estimates))) {
    fail(name, ": ", dtype_of(totals), " overflows", status = "overflow")
  }
}

# What a reduction skips. A code is never a number, so it goes even where NA stays.
skipped <- function(x, na.rm) {
  if (na.rm) missing_value(x) else attr(x, "na_code")
}

read_totals <- function(x, axes, na.rm) {
  type <- total_type(x)
  sum_as <- function(dtype) core("sum", x, axes - 1, c_dtype(dtype), skip = skipped(x, na.rm))
  result <- sum_as(type$dtype)
  if (may_overflow_sum(x)) check_totals(result, "sum", sum_as("float64"))
  read_values(result, type$r_type)
}

total <- function(x, na.rm) {
  value <- read_totals(x, seq_len(rank_of(x)), na.rm)
  if (!na.rm && is_coded(x) && anyNA(x)) value[1] <- NA
  value
}

product <- function(x, na.rm) {
  value <- reduce_lines(x, "prod", seq_len(rank_of(x)), na.rm)
  if (!na.rm && is.nan(value) && has_true_na(x)) NA_real_ else value
}

# Empty if there is nothing to choose from, so that base R gives its Inf and its warning.
extreme <- function(x, kernel, na.rm) {
  if (length(x) == 0) {
    return(read_values(x))
  }
  value <- read_values(like(core(kernel, stored(x), skip = skipped(x, na.rm)), x))
  if (na.rm) {
    return(value[!is.na(value)])
  }
  # NA wins over NaN, where the library reports the first.
  if (if (is_coded(x)) anyNA(x) else is.na(value) && has_true_na(x)) value[1] <- NA
  value
}

has_true_na <- function(x) {
  count_nan(x) < count_missing(x)
}

extremes <- function(x, na.rm) {
  c(extreme(x, "min", na.rm), extreme(x, "max", na.rm))
}

truth <- function(x, kernel) {
  value <- read_as(core(kernel, x, skip = missing_value(x)), "bool")
  is_decided <- value == (kernel == "any")
  c(value, if (!is_decided && anyNA(x)) NA)
}

# A reduction along some axes: integer64 for sums of 64-bit data, else doubles.
reduce_lines <- function(x, kernel, axes, na.rm) {
  values <- if (kernel == "sum" && is_wide(dtype_of(x))) {
    read_totals(x, axes, na.rm)
  } else {
    answer(core(kernel, x, axes - 1, c_dtype("float64"), skip = skipped(x, na.rm)))
  }
  if (!na.rm && is_coded(x)) values[lines_have_missing(x, axes)] <- NA
  values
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
  values
}

mean.longaxis <- function(x, trim = 0, na.rm = FALSE, ...) {
  na.rm <- check_flag(na.rm, "na.rm")
  if (!is_plain_number(trim) || length(trim) != 1 || is.na(trim)) refuse(trim, "trim", "one number")
  if (trim > 0) {
    return(trimmed_mean(x, trim, na.rm))
  }
  reduce_lines(x, "mean", seq_len(rank_of(x)), na.rm)
}

extreme_position <- function(x, kernel) {
  if (length(x) == 0) {
    return(numeric())
  }
  position <- read_doubles(core(kernel, mirrored(x), skip = missing_value(x))) + 1
  position[position > 0]
}

true_positions <- function(x, arr.ind = FALSE, useNames = TRUE) {
  if (r_type_of(x) != "logical") fail("x must be logical, but has dtype ", dtype_of(x))
  positions <- with_temporaries({
    mask <- if (is_coded(x)) and(cast(x, "bool"), not(missing_mask(x))) else x
    read_doubles(core("nonzero", flattened(mask))) + 1
  })
  if (!check_flag(arr.ind, "arr.ind") || rank_of(x) < 2) {
    return(positions)
  }
  shape <- shape_of(x)
  strides <- flat_strides(shape)
  coordinates <- t(base::outer(strides, positions - 1, function(s, p) p %/% s) %% shape) + 1
  labels <- if (length(shape) == 2) c("row", "col") else paste0("dim", seq_along(shape))
  if (check_flag(useNames, "useNames")) colnames(coordinates) <- labels
  coordinates
}
