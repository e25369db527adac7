# The Math group.

# The library has these under the same names.
math_kernels <- c(
  "sqrt", "exp", "expm1", "log1p", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
  "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "lgamma", "digamma"
)
rounding_kernels <- c(floor = "floor", ceiling = "ceil", trunc = "trunc")

Math.longaxis <- function(x, ...) {
  if (.Generic %in% math_kernels) {
    return(of_doubles(.Generic, .Generic, list(x)))
  }
  if (.Generic %in% names(rounding_kernels)) {
    return(whole_numbers(x, .Generic, rounding_kernels[[.Generic]]))
  }
  switch(.Generic,
    abs = if (is_float(dtype_of(x))) map_doubles(x, "abs") else x * signs(x, "integer"),
    sign = if (is_float(dtype_of(x))) of_doubles("sign", "sign", list(x)) else signs(x, "double"),
    log = logarithm(x, ...),
    round = rounded(x, ...),
    cumsum = running_totals(x),
    cumprod = running_products(x),
    cummax = ,
    cummin = running_extremes(x, .Generic),
    through_base(x, .Generic, ...)
  )
}

map_doubles <- function(x, kernel) {
  if (dtype_of(x) == "float64") {
    return(core(kernel, x))
  }
  map_blocks(list(x), element_type("float64"), kernel, function(block) {
    core(kernel, as_double_block(block))
  })
}

as_double_block <- function(block) {
  block_as(block, element_type("float64"), "x")
}

# The kernel for R's function `name`, in float64. Base R has rules of its own for NA, the
# infinities and the poles, so it is asked for those elements, and gives its warnings.
of_doubles <- function(kernel, name, operands, shape = shape_of(operands[[1]])) {
  if (all(vapply(operands, function(x) dtype_of(x) == "float64" && all_finite(x), NA))) {
    result <- invoke(kernel, unname(operands))[[1]]
    if (all_finite(result)) {
      return(result)
    }
    lx_free(result)
  }
  operands <- lapply(operands, expanded, shape)
  warning_once(map_blocks(operands, element_type("float64"), name, function(...) {
    blocks <- lapply(list(...), as_double_block)
    with_special_values(invoke(kernel, blocks)[[1]], name, blocks)
  }))
}

# It may also say no where the sum overflows.
all_finite <- function(x) {
  is.finite(read_as(core("sum", x), "float64"))
}

with_special_values <- function(values, name, blocks) {
  suspects <- Filter(Negate(all_finite), c(blocks, values))
  if (length(suspects) == 0) {
    return(values)
  }
  special <- not(Reduce(and, lapply(suspects, function(x) core("isfinite", x))))
  operands <- lapply(blocks, function(x) read_as(core("mask_select", x, special), "float64"))
  patch <- filled(0, "float64", values, shape_of(values))
  core("mask_assign", patch, special, as_elements_of(patch, do.call(name, operands), name))
  core("where", special, patch, values)
}

# Each block may give the same one.
warning_once <- function(code) {
  messages <- character()
  result <- withCallingHandlers(code, warning = function(condition) {
    messages <<- union(messages, conditionMessage(condition))
    invokeRestart("muffleWarning")
  })
  for (message in messages) warning(message, call. = FALSE)
  result
}

# What has no kernel, base R computes a block at a time.
through_base <- function(x, name, ...) {
  if (any(lengths(list(...)) != 1)) fail(name, "() of an array takes one number for digits")
  # Rounding is flat, so it has no gradient to lose.
  if (!name %in% c("round", "signif")) warn_if_recorded(x, paste0(name, "()"))
  warning_once(map_blocks(list(untracked(x)), element_type("float64"), name, function(block) {
    values <- match.fun(name)(read_values(block, "double"), ...)
    reshaped(as_longaxis(values, device = lx_device(x)), shape_of(block))
  }))
}

logarithm <- function(x, base = NULL) {
  if (is_scalar(base) && base %in% c(2, 10)) {
    return(if (base == 2) log2(x) else log10(x))
  }
  natural <- of_doubles("log", "log", list(x))
  if (is.null(base)) natural else natural / log(base)
}

signs <- function(x, r_type) {
  type <- element_type("int8", r_type, if (is_coded(x)) -128)
  map_blocks(list(x), type, "sign", function(block) {
    values <- cast(if (dtype_of(block) == "bool") block else core("sign", block), "int8")
    if (is_coded(x)) with_na(values, missing_mask(block), type) else values
  })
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
