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
    floor = whole_numbers(x, "floor", floored),
    ceiling = whole_numbers(x, "ceiling", function(block) toward(block, "greater", "add")),
    trunc = whole_numbers(x, "trunc", truncated),
    round = rounded(x, ...),
    cumsum = running_totals(x),
    cummax = ,
    cummin = running_extremes(x, .Generic),
    fail_unsupported(paste0(.Generic, "()"))
  )
}

map_doubles <- function(x, name, compute) {
  map_blocks(list(x), element_type("float64"), name, function(block) {
    compute(as_double_block(block))
  })
}

as_double_block <- function(block) {
  block_as(block, element_type("float64"), "x")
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

floored <- function(x) {
  toward(x, "less", "subtract")
}

whole_numbers <- function(x, name, compute) {
  if (is_float(dtype_of(x))) {
    return(map_doubles(x, name, function(block) {
      whole <- compute(block)
      core("where", core("equal", whole, 0), core("multiply", block, 0), whole) # -0.2 gives -0
    }))
  }
  type <- type_of(x)
  # Whether rounding an integer gives a double depends on the version of R.
  if (type$r_type != "integer64") type$r_type <- typeof(match.fun(name)(vector(type$r_type, 1)))
  typed(copied(x), type)
}

rounded <- function(x, digits = 0, ...) {
  if (!isTRUE(digits == 0)) fail_unsupported("round() to digits other than 0")
  whole_numbers(x, "round", function(block) {
    # Adding 2^52 leaves no bits for the fraction, so the hardware rounds it, half to even.
    size <- magnitude(block)
    nearest <- core("subtract", core("add", size, 2^52), 2^52)
    core("where", core("less", size, 2^52), core("multiply", nearest, sign_block(block)), block)
  })
}
