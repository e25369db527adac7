# The Math group.

# A function joins this when the library has its kernel, as in `sqrt = "sqrt"`.
math_kernels <- character()

Math.longaxis <- function(x, ...) {
  if (.Generic %in% names(math_kernels)) {
    kernel <- math_kernels[[.Generic]]
    return(map_doubles(x, .Generic, function(block) core(kernel, block)))
  }
  switch(.Generic,
    abs = if (is_float(dtype_of(x))) map_doubles(x, "abs", magnitude) else x * signs(x, "integer"),
    sign = if (is_float(dtype_of(x))) map_doubles(x, "sign", float_signs) else signs(x, "double"),
    floor = whole_numbers(x, "floor", function(block) toward(block, "less", "subtract")),
    ceiling = whole_numbers(x, "ceiling", function(block) toward(block, "greater", "add")),
    trunc = whole_numbers(x, "trunc", truncated),
    round = rounded(x, ...),
    cumsum = running_totals(x),
    fail_unsupported(paste0(.Generic, "()"))
  )
}

map_doubles <- function(x, name, compute) {
  type <- element_type("float64")
  map_blocks(list(x), type, name, function(block) {
    compute(cast(converted_block(block, type, "x"), "float64"))
  })
}

magnitude <- function(x) {
  core("where", core("less_equal", x, 0), core("subtract", 0, x), x)
}

sign_block <- function(x) {
  core("subtract", cast(core("greater", x, 0), "int8"), core("less", x, 0))
}

float_signs <- function(x) {
  core("where", missing_mask(x), x, sign_block(x))
}

signs <- function(x, r_type) {
  type <- element_type("int8", r_type, if (is_coded(x)) -128)
  map_blocks(list(x), type, "sign", function(block) {
    if (is_coded(x)) with_na(sign_block(block), missing_mask(block), type) else sign_block(block)
  })
}

# Doubles from 2^52 on are whole already.
truncated <- function(x) {
  core("where", core("less", magnitude(x), 2^52), cast(x, "int64"), x)
}

toward <- function(x, comparison, kernel) {
  whole <- truncated(x)
  core(kernel, whole, core(comparison, x, whole))
}

whole_numbers <- function(x, name, compute, r_type = "double") {
  if (is_float(dtype_of(x))) {
    return(map_doubles(x, name, compute))
  }
  type <- type_of(x)
  if (type$r_type != "integer64") type$r_type <- r_type
  typed(copied(x), type)
}

rounded <- function(x, digits = 0, ...) {
  if (!isTRUE(digits == 0)) fail_unsupported("round() to digits other than 0")
  r_type <- if (r_type_of(x) == "double") "double" else "integer"
  whole_numbers(x, "round", r_type = r_type, function(block) {
    # Adding 2^52 leaves no bits for the fraction, so the hardware rounds it, half to even.
    size <- magnitude(block)
    nearest <- core("subtract", core("add", size, 2^52), 2^52)
    core("where", core("less", size, 2^52), core("multiply", nearest, sign_block(block)), block)
  })
}

running_totals <- function(x) {
  type <- total_type(x)
  totals <- core("cumsum", mirrored(x), dtype = c_dtype(type$dtype), skip = attr(x, "na_code"))
  check_running_totals(x, totals)
  if (is_coded(x) && anyNA(x)) {
    type$na_code <- if (type$dtype == "int64") -2^63 else bit64::lim.integer64()[2]
    first <- read_as(core("argmax", mirrored(missing_mask(x))), "float64")
    fill_in(totals, type$na_code, c_subscripts(first, length(x) - first))
  }
  typed(totals, type)
}

check_running_totals <- function(x, totals) {
  if (may_overflow_sum(x)) {
    with_temporaries(check_totals(totals, "cumsum", core(
      "cumsum", mirrored(x),
      dtype = c_dtype("float64"), skip = attr(x, "na_code")
    )))
  }
}
