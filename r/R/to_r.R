# Copies arrays into R's own vectors. A 64-bit integer arrives exactly, or is an error.

# The elements by column, cast to a dtype that R has vectors of, with no regard to codes.
read_as <- function(x, dtype) {
  on_cpu <- c_device_of(x)[[1]] == 0
  native(R_swig_to_vector, if (on_cpu) x else on_device(x, "cpu"), c_dtype(dtype))
}

read_values <- function(x, r_type = r_type_of(x)) {
  values <- switch(r_type,
    logical = read_as(cast(x, "bool"), "bool"),
    integer = read_integers(x),
    double = read_doubles(x),
    integer64 = read_integer64(x)
  )
  if (is_coded(x)) values[read_as(missing_mask(x), "bool")] <- NA
  values
}

# Base R's functions convert what they are given, and so would leave the tape unseen. One number is
# taken to be read on purpose.
export_values <- function(x, r_type = r_type_of(x)) {
  if (length(x) > 1) warn_if_recorded(x, "a copy into R")
  read_values(x, r_type)
}

# R's integers lack -2^31, which is their NA.
read_integers <- function(x) {
  values <- read_as(x, "int32")
  if (anyNA(values) && !isTRUE(attr(x, "na_code") == -2^31)) read_doubles(x) else values
}

read_doubles <- function(x) {
  read_as(check_exact(x), "float64")
}

check_exact <- function(x) {
  if (is_wide(dtype_of(x)) && !lies_within(x, exact_limit - 1)) {
    fail(
      "x has an integer past 2^53, which a double may not hold; use bit64::as.integer64()",
      status = "overflow"
    )
  }
  x
}

read_integer64 <- function(x) {
  if (!lies_within(x, bit64::lim.integer64()[2])) {
    fail(
      "x has a value beyond the range of integer64; lx_read_bytes() gives its bits",
      status = "overflow"
    )
  }
  `oldClass<-`(read_as(x, "int64"), "integer64")
}

# The lowest and highest element, as doubles.
bounds_of <- function(x) {
  if (length(x) == 0) {
    return(numeric())
  }
  c(read_as(core("min", x), "float64"), read_as(core("max", x), "float64"))
}

# Whether no element, missing ones aside, is further from 0 than `limit`.
lies_within <- function(x, limit) {
  passes <- function(extreme, comparison, bound) {
    value <- like(core(extreme, stored(x), skip = attr(x, "na_code")), x)
    any_true(and(core(comparison, value, bound), not(missing_mask(value))))
  }
  length(x) == 0 || !(passes("max", "greater", limit) || passes("min", "less", -limit))
}

# Each digit of one element, by its flat position from 0.
element_text <- function(x, position) {
  element <- core("slice", flattened(x), c_subscripts(position, 1, kind = "index"))
  native(R_swig_lx_array_text, element)
}

as.vector.longaxis <- function(x, mode = "any") {
  switch(mode,
    any = export_values(x),
    numeric = ,
    double = as.double(x),
    integer = as.integer(x),
    character = as.character(read_values(x)),
    list = as.list(x),
    as.vector(as.double(x), mode)
  )
}

as.double.longaxis <- function(x, ...) {
  export_values(x, "double")
}

as.integer.longaxis <- function(x, ...) {
  if (is_wide_data(x) && !lies_within(x, .Machine$integer.max)) {
    fail("x has a value beyond R's integers; use bit64::as.integer64()", status = "overflow")
  }
  as.integer(read_values(x))
}

as.logical.longaxis <- function(x, ...) {
  as.logical(read_values(x, if (is_float(dtype_of(x))) "double" else "logical"))
}

as.raw.longaxis <- function(x) {
  read_as(as_elements_of(lx_empty(0, "uint8"), x, "x"), "uint8")
}

as.integer64.longaxis <- function(x, ...) {
  if (is_float(dtype_of(x))) x <- converted(x, element_type("int64", na_code = -2^63), "x")
  read_values(x, "integer64")
}

as.list.longaxis <- function(x, ...) {
  values <- export_values(x)
  lapply(seq_along(values), function(i) values[i])
}

as.array.longaxis <- function(x, ...) {
  with_dim(x, lx_shape(x))
}

as.matrix.longaxis <- function(x, ...) {
  with_dim(x, if (rank_of(x) == 2) shape_of(x) else c(length(x), 1))
}

as.data.frame.longaxis <- function(x, row.names = NULL, optional = FALSE, ...) {
  name <- deparse1(substitute(x))
  frame <- as.data.frame(in_base_r(x), row.names = row.names, optional = optional, ...)
  if (rank_of(x) < 2 && !optional) names(frame) <- name
  frame
}

format.longaxis <- function(x, ...) {
  format(in_base_r(untracked(x)), ...)
}

# The default method calls any two pointers equal.
all.equal.longaxis <- function(target, current, ...) {
  all.equal(in_base_r(untracked(target)), in_base_r(untracked(current)), ...)
}

in_base_r <- function(x) {
  if (!is_longaxis(x)) x else if (rank_of(x) > 1) as.array(x) else as.vector(x)
}

with_dim <- function(x, shape) {
  if (any(shape > .Machine$integer.max)) {
    fail(
      "x is ", shape_text(shape), ", but an axis of an R array has at most 2^31 - 1 elements",
      status = "overflow"
    )
  }
  `dim<-`(export_values(x), if (length(shape) > 0) shape else 1)
}
