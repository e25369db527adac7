# Missing data: NaN in a float dtype, and the array's code in an integer one.

is_coded <- function(x) {
  !is.null(attr(x, "na_code"))
}

# What an operator must skip to pass over missing elements, or NULL if x can have none.
missing_value <- function(x) {
  attr(x, "na_code") %||% if (is_float(dtype_of(x))) NA_real_
}

na_value <- function(type, name) {
  if (is_float(type$dtype)) {
    return(NA_real_)
  }
  type$na_code %||% fail(
    name, " has NA, which ", type$dtype, " cannot hold without a missing-value code; ",
    "see ?lx_na_code"
  )
}

check_na_code <- function(na_code, dtype) {
  if (is.null(na_code)) {
    return(NULL)
  }
  if (dtype == "bool" || is_float(dtype)) fail("na_code needs an integer dtype, not ", dtype)
  if (!is_plain_number(na_code) || length(na_code) != 1 || !holds(dtype, na_code)) {
    refuse(na_code, "na_code", paste("a whole number that", dtype, "holds"))
  }
  if (is.integer64(na_code)) na_code else as.double(na_code)
}

holds <- function(dtype, value) {
  number <- as_doubles(value)
  limits <- limits_of(dtype)
  in_range <- number >= limits[[1]] && number < limits[[2]] + 1
  isTRUE(in_range && number == trunc(number)) || (is.integer64(value) && dtype == "int64")
}

missing_mask <- function(x) {
  if (!is_coded(x)) {
    return(core("isnan", x))
  }
  # As a bare number, a code past 2^53 would be compared as a float.
  core("equal", x, filled(attr(x, "na_code"), dtype_of(x), x))
}

count_missing <- function(x) {
  if (!is_coded(x) && !anyNA(x)) {
    return(0)
  }
  sum_over_blocks(x, "is.na", function(block) count_true(missing_mask(block)))
}

count_nan <- function(x) {
  sum_over_blocks(x, "is.nan", function(block) count_true(nan_mask(block)))
}

# Whether each line along some axes has a missing element, as a vector.
lines_have_missing <- function(x, axes) {
  shape <- base::replace(shape_of(x), axes, 1)
  found <- filled(FALSE, "bool", x, shape)
  for_each_block(x, "is.na", function(starts, counts) {
    lines <- part_of(found, base::replace(starts, axes, 0), base::replace(counts, axes, 1))
    here <- core("any", missing_mask(part_of(x, starts, counts)), axes - 1, keepdims = TRUE)
    core("logical_or", lines, here, out = lines)
  })
  read_as(found, "bool")
}

anyNA.longaxis <- function(x, recursive = FALSE) {
  if (is_coded(x)) {
    count_missing(x) > 0
  } else {
    is_float(dtype_of(x)) && length(x) > 0 && is.na(read_as(core("max", stored(x)), "float64"))
  }
}

# The result does not list what was left out, since that could be billions of positions.
na.omit.longaxis <- function(object, ...) {
  if (rank_of(object) > 2) {
    object
  } else if (rank_of(object) == 2) {
    object[!lines_have_missing(object, 2), , drop = FALSE]
  } else {
    object[!is.na(object), drop = FALSE]
  }
}

is.na.longaxis <- function(x) {
  missing_mask(x)
}

is.nan.longaxis <- function(x) {
  map_blocks(list(x), logical_type(FALSE), "is.nan", nan_mask)
}

# NA is a NaN with certain bits, and base R is the one that knows them.
nan_mask <- function(block) {
  mask <- core("isnan", block)
  if (any_true(mask)) {
    found <- as_longaxis(is.nan(read_as(core("mask_select", block, mask), "float64")))
    core("mask_assign", mask, copied(mask), moved_beside(found, block))
  }
  mask
}

is.infinite.longaxis <- function(x) {
  core("isinf", x)
}

is.finite.longaxis <- function(x) {
  if (!is_coded(x)) {
    return(core("isfinite", x))
  }
  mask <- missing_mask(x)
  core("logical_not", mask, out = mask)
}
