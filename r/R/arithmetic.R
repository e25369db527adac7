# Arithmetic in the narrowest dtype that holds every value which base R could give.

arithmetic <- function(symbol, operands) {
  kernel <- arithmetic_kernels[[symbol]]
  type <- arithmetic_type(symbol, lapply(operands, type_of))
  if (is_float(type$dtype) && symbol != "/") lapply(Filter(is_wide_data, operands), check_exact)
  if (is_wide(type$dtype) || isTRUE(type$may_overflow)) {
    return(checked_arithmetic(kernel, operands, type))
  }
  if (any(vapply(operands, is_coded, NA))) {
    if (!is_float(type$dtype)) type$na_code <- limits_of(type$dtype)[[1]]
    return(map_operands(operands, type, kernel, function(a, b) {
      with_na(computed_as(type$dtype, kernel, a, b), or(coded_mask(a), coded_mask(b)), type)
    }))
  }
  # The library widens one operand to the other's dtype as it goes.
  operands[] <- lapply(operands, function(x) if (length(x) == 1) cast(x, type$dtype) else x)
  if (type$dtype %in% vapply(operands, dtype_of, "")) {
    return(typed(core(kernel, operands[[1]], operands[[2]]), type))
  }
  map_operands(operands, type, kernel, function(a, b) computed_as(type$dtype, kernel, a, b))
}

arithmetic_type <- function(symbol, types) {
  r_types <- vapply(types, `[[`, "", "r_type")
  dtypes <- vapply(types, `[[`, "", "dtype")
  if (!symbol %in% c("+", "-", "*") || any(is_float(dtypes))) {
    return(element_type("float64"))
  }
  if ("integer64" %in% r_types) {
    return(element_type(if ("uint64" %in% dtypes) "uint64" else "int64"))
  }
  corners <- match.fun(symbol)(rep(limits_of(dtypes[[1]]), each = 2), limits_of(dtypes[[2]]))
  dtype <- narrowest_signed(corners)
  if ("double" %in% r_types) {
    element_type(dtype %||% "float64", "double")
  } else {
    c(element_type(dtype %||% "int32", "integer"), may_overflow = is.null(dtype))
  }
}

computed_as <- function(dtype, kernel, a, b) {
  core(kernel, cast(a, dtype), cast(b, dtype))
}

# A NaN spreads by itself, and keeps the bits that tell it from NA.
coded_mask <- function(x) {
  if (is_coded(x)) missing_mask(x) else FALSE
}

# Past R's integers the result is NA, with a warning, as in base R. Past 64 bits it is an error.
checked_arithmetic <- function(kernel, operands, type) {
  codes <- Filter(Negate(is.null), lapply(operands, attr, "na_code"))
  type$na_code <- spare_value(type$dtype)
  overflowed <- FALSE
  result <- map_operands(operands, type, kernel, function(a, b) {
    values <- computed_as(type$dtype, kernel, a, b)
    absent <- either_missing(a, b)
    overflow <- and(has_overflowed(values, computed_as("float64", kernel, a, b)), not(absent))
    if (any_true(overflow)) {
      if (is_wide(type$dtype)) fail(kernel, ": ", type$dtype, " overflows", status = "overflow")
      overflowed <<- TRUE
    }
    with_na(values, or(absent, overflow), type)
  })
  if (overflowed) warning("NAs produced by integer overflow", call. = FALSE)
  if (!overflowed && length(codes) == 0) attr(result, "na_code") <- NULL
  result
}

# `estimate` is the same computation in float64. A wrap leaves it out by a multiple of 2^64.
has_overflowed <- function(values, estimate) {
  if (is_wide(dtype_of(values))) {
    core("greater", core("abs", core("subtract", estimate, values)), 2^63)
  } else {
    core("greater", core("abs", estimate), .Machine$integer.max)
  }
}

float_arithmetic <- function(kernel, symbol, operands) {
  lapply(Filter(is_wide_data, operands), check_exact)
  doubles <- lapply(operands, function(x) if (length(x) == 1) as_double_block(x) else x)
  of_doubles(kernel, symbol, doubles, attr(operands, "shape"))
}

# `%/%` and `%%`. Of integers, a divisor of 0 gives NA.
whole_division <- function(symbol, operands) {
  kernel <- division_kernels[[symbol]]
  dtypes <- vapply(operands, dtype_of, "")
  r_types <- vapply(operands, r_type_of, "")
  is_64_bit <- "integer64" %in% r_types && !any(is_float(dtypes))
  if ("double" %in% r_types && !is_64_bit) {
    return(float_arithmetic(kernel, symbol, operands))
  }
  dtype <- if (!is_64_bit) "int32" else if ("uint64" %in% dtypes) "uint64" else "int64"
  has_na <- any_missing(operands) || !read_as(core("all", operands[[2]]), "bool")
  type <- element_type(dtype, na_code = if (has_na) spare_value(dtype))
  map_operands(operands, type, symbol, function(a, b) {
    blocks <- lapply(list(a, b), block_as, type, "an operand")
    values <- core(kernel, blocks[[1]], blocks[[2]])
    absent <- or(either_missing(a, b), not(b))
    if (symbol == "%/%") check_quotients(values, a, b, absent)
    if (has_na) with_na(values, absent, type) else values
  })
}

# The lowest value over -1 wraps to itself.
check_quotients <- function(quotients, a, b, absent) {
  negatives <- lapply(list(quotients, a, b), function(x) core("less", x, 0))
  if (any_true(Reduce(and, negatives, not(absent)))) {
    fail("%/%: ", dtype_of(quotients), " overflows", status = "overflow")
  }
}
