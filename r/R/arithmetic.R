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
  if (!symbol %in% c("+", "-", "*") || any(vapply(dtypes, is_float, NA))) {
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
  is_signed <- type$dtype != "uint64"
  codes <- Filter(Negate(is.null), lapply(operands, attr, "na_code"))
  type$na_code <- if (is_signed) limits_of(type$dtype)[[1]] else bit64::lim.integer64()[2]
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
    core("greater", magnitude(core("subtract", estimate, values)), 2^63)
  } else {
    core("greater", magnitude(estimate), .Machine$integer.max)
  }
}

# `%/%` and `%%`. For integers of up to 32 bits, the floor of a float64 quotient is exact.
whole_division <- function(symbol, operands) {
  dtypes <- vapply(operands, dtype_of, "")
  if (any(vapply(dtypes, is_float, NA) | is_wide(dtypes))) {
    fail_unsupported(paste0("`", symbol, "` of floats or 64-bit integers"))
  }
  gives_doubles <- "double" %in% vapply(operands, r_type_of, "")
  type <- if (gives_doubles) element_type("float64") else element_type("int32", na_code = -2^31)
  result <- map_operands(operands, type, symbol, function(a, b) {
    a <- as_double_block(a)
    b <- as_double_block(b)
    values <- floored(core("divide", a, b))
    if (symbol == "%%") values <- core("subtract", a, core("multiply", values, b))
    if (gives_doubles) {
      return(values)
    }
    with_na(values, or(missing_mask(values), infinite_mask(values)), type)
  })
  if (!gives_doubles && !anyNA(result)) attr(result, "na_code") <- NULL
  result
}
