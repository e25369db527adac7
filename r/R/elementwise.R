# The Ops and Math groups. Results have the values that base R gives, so nothing wraps and NA
# spreads. The work is in src/operands.cpp and src/math.cpp.

Ops.longaxis <- function(e1, e2) {
  if (nargs() == 1) {
    return(unary_operation(.Generic, e1))
  }
  result <- if (.Generic == "^") power(e1, e2) else .Call(R_swig_operate, .Generic, e1, e2, FALSE)
  result %||% in_base_r(.Generic, e1, for_base_r(e2))
}

# Against another class with methods, such as integer64.
chooseOpsMethod.longaxis <- function(x, y, mx, my, cl, reverse) {
  TRUE
}

unary_operation <- function(symbol, x) {
  if (!is_array(x)) {
    return(in_base_r(symbol, x))
  }
  switch(symbol, "!" = x == 0L, "-" = x * -1L, x * 1L)
}

power <- function(x, y) {
  if (is_array(x) && (identical(y, 2) || identical(y, 2L)) && !is_wide(dtype_of(x))) {
    return(attributed_like(map_doubles(x, "square"), x))
  }
  .Call(R_swig_operate, "^", x, y, FALSE)
}

# The native code calls this for each block that has any. y is NULL for a function of x alone.
special_values <- function(symbol, x, y, warned) {
  warning_once(eval(as.call(c(symbol, quote(x), if (!is.null(y)) quote(y)))), warned)
}

# Base R is asked once for each block, and may warn each time.
warning_once <- function(code, seen = new.env(parent = emptyenv())) {
  withCallingHandlers(code, warning = muffler_of_repeats(seen))
}

muffler_of_repeats <- function(seen) {
  force(seen)
  function(condition) {
    message <- conditionMessage(condition)
    if (any(message == seen$messages)) invokeRestart("muffleWarning")
    seen$messages <- c(seen$messages, message)
  }
}

# pmin() and pmax(). As in base R, the result has the shape of the first argument, or none.
parallel_minima <- function(..., na.rm = FALSE) parallel_extremes("minimum", list(...), na.rm)
parallel_maxima <- function(..., na.rm = FALSE) parallel_extremes("maximum", list(...), na.rm)

parallel_extremes <- function(kernel, values, na.rm) {
  na.rm <- check_flag(na.rm, "na.rm")
  result <- with_temporaries({
    extreme <- function(best, value) native(R_swig_parallel_extreme, kernel, best, value, na.rm)
    Reduce(extreme, values[-1], alias_of(as_operand(values[[1]], "an argument")))
  })
  first <- values[[1]]
  if (length(first) == length(result)) labelled_like(result, first) else flattened(result)
}

# The library has these under the same names.
math_kernels <- c(
  "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "sin", "cos", "tan", "asin", "acos",
  "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "lgamma", "digamma"
)

Math.longaxis <- function(x, ...) {
  if (is_array(x)) math_function(.Generic, borrowed(x), ...) else in_base_r(.Generic, x, ...)
}

math_function <- function(name, x, ...) {
  result <- switch(name,
    abs = if (is_float(dtype_of(x))) map_doubles(x, "abs") else x * signs(x, "integer"),
    sign = if (is_float(dtype_of(x))) of_doubles(x, "sign") else signs(x, "double"),
    floor = ,
    trunc = whole_numbers(x, name, name),
    ceiling = whole_numbers(x, name, "ceil"),
    round = rounded(x, ...),
    log = logarithm(x, ...),
    cumsum = native(R_swig_running_totals, x),
    cumprod = running_products(x),
    cummax = ,
    cummin = running_extremes(x, name),
    if (any(name == math_kernels)) of_doubles(x, name) else through_base(x, name, ...)
  )
  published((if (startsWith(name, "cum")) labelled_like else attributed_like)(result, x))
}

of_doubles <- function(x, kernel) {
  .Call(R_swig_math_function, kernel, x, FALSE)
}

map_doubles <- function(x, kernel) {
  .Call(R_swig_map_doubles, kernel, x, FALSE)
}

signs <- function(x, r_type) {
  native(R_swig_signs, x, r_type)
}

# What has no kernel, base R computes a block at a time.
through_base <- function(x, name, ...) {
  if (any(lengths(list(...)) != 1)) {
    return(in_base_r(name, x, ...))
  }
  # Rounding is flat, so it has no gradient to lose.
  if (name != "round" && name != "signif") warn_if_recorded(x, paste0(name, "()"))
  compute <- function(values) plain(match.fun(name)(values, ...))
  warning_once(native(R_swig_map_in_r, name, untracked(x), compute))
}

logarithm <- function(x, base = NULL) {
  if (is.null(base)) {
    of_doubles(x, "log")
  } else if (is_scalar(base) && isTRUE(base == 2 || base == 10)) {
    of_doubles(x, paste0("log", base))
  } else {
    of_doubles(x, "log") / log(base)
  }
}

whole_numbers <- function(x, name, kernel) {
  if (is_float(dtype_of(x))) {
    return(map_doubles(x, kernel))
  }
  type <- type_of(x)
  # Whether rounding an integer gives a double depends on the version of R.
  if (type$r_type != "integer64") type$r_type <- typeof(match.fun(name)(vector(type$r_type, 1)))
  typed(copied(x), type)
}

rounded <- function(x, digits = 0, ...) {
  is_to_whole <- is_scalar(digits) && isTRUE(digits == 0 || (digits > 0 && !is_float(dtype_of(x))))
  if (is_to_whole) whole_numbers(x, "round", "round") else through_base(x, "round", digits)
}
