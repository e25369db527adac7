# Copies arrays into R's own vectors. A 64-bit integer arrives exactly, or is an error.

# The elements by column, with no attributes.
read_values <- function(x, r_type = NULL) {
  .Call(R_swig_read_values, x, r_type, FALSE)
}

read_doubles <- function(x) {
  read_values(x, "double")
}

# For a copy that R's code has asked for, and which may be large. It leaves the gradient behind,
# though one number is taken to be read on purpose.
export_values <- function(x, r_type = NULL, bytes = NULL) {
  if (length(x) > 1) warn_if_recorded(x, "a copy into R")
  is_narrow <- any((r_type %||% r_type_of(x)) == c("logical", "integer"))
  native(R_swig_refuse_past_budget, length(x), bytes %||% if (is_narrow) 4 else 8)
  read_values(x, r_type)
}

check_exact <- function(x) {
  native(R_swig_refuse_rounding, x)
}

# The lowest and highest element, as doubles that may be rounded.
bounds_of <- function(x) {
  bound <- function(kernel) read_values(cast(core(kernel, x), "float64"))
  if (length(x) == 0) numeric() else c(bound("min"), bound("max"))
}

# What base R would have in the place of x. Any other object stays as it is.
plain <- function(x) {
  if (!is_longaxis(x)) {
    return(x)
  }
  if (!is_array(x)) {
    return(`oldClass<-`(x, setdiff(oldClass(x), "longaxis")))
  }
  x <- borrowed(x)
  values <- if (rank_of(x) > 1) with_dim(x, shape_of(x)) else export_values(x)
  kept <- attributes(x)
  kept$class <- oldClass(values)
  attributes(values) <- kept
  values
}

# The same for computing with. R's own functions would take the bits of an integer64 for a double.
for_base_r <- function(x) {
  if (is_array(x) && r_type_of(x) == "integer64") exact_doubles(plain(x)) else plain(x)
}

exact_doubles <- function(values) {
  check_exact(as_operand(values, "x"))
  `attributes<-`(as.double(values), attributes(unclass(values)))
}

with_dim <- function(x, shape) {
  if (any(shape > .Machine$integer.max)) {
    fail(
      "x is ", shape_text(shape), ", but an axis of an R array has at most 2^31 - 1 elements",
      status = "overflow"
    )
  }
  values <- export_values(x)
  dim(values) <- if (length(shape) > 0) shape else 1
  values
}

as.vector.longaxis <- method_of(function(x, mode = "any") {
  switch(mode,
    any = export_values(x),
    numeric = ,
    double = as.double(x),
    integer = as.integer(x),
    logical = as.logical(x),
    character = as.character(x),
    list = as.list(x),
    as.vector(as.double(x), mode)
  )
})

as.double.longaxis <- method_of(function(x, ...) export_values(x, "double"))
as.logical.longaxis <- method_of(function(x, ...) export_values(untracked(x), "logical"))

as.integer.longaxis <- method_of(function(x, ...) {
  as.integer(export_values(untracked(x), if (r_type_of(x) == "integer64") "integer"))
})

# A string or an element of a list takes far more than a number does.
as.character.longaxis <- method_of(function(x, ...) {
  as.character(export_values(untracked(x), bytes = if (is_float(dtype_of(x))) 64 else 12))
})

as.list.longaxis <- method_of(function(x, ...) {
  values <- export_values(x, bytes = 64)
  stats::setNames(lapply(seq_along(values), function(i) values[i]), names(x))
})

as.raw.longaxis <- method_of(function(x) {
  native(R_swig_refuse_past_budget, length(x), 1)
  with_temporaries(lx_read_bytes(as_elements_of(lx_empty(0, "uint8"), x, "x")))
})

as.integer64.longaxis <- method_of(function(x, ...) {
  if (is_float(dtype_of(x))) x <- converted(x, element_type("int64", na_code = -2^63), "x")
  export_values(x, "integer64")
})

as.array.longaxis <- method_of(function(x, ...) {
  if (rank_of(x) > 1) plain(x) else labelled_like(with_dim(x, shape_of(x)), x)
})

as.matrix.longaxis <- method_of(function(x, ...) {
  if (rank_of(x) == 2) as.array(x) else labelled(with_dim(x, c(length(x), 1)), list(names(x), NULL))
})

as.data.frame.longaxis <- function(x, row.names = NULL, optional = FALSE, ...) {
  name <- deparse1(substitute(x))
  frame <- as.data.frame(plain(x), row.names = row.names, optional = optional, ...)
  if (is.null(dim(x)) && !optional) names(frame) <- name
  frame
}

format.longaxis <- function(x, ...) {
  format(lx_no_grad(plain(x)), ...)
}

all.equal.longaxis <- function(target, current, ...) {
  all.equal(lx_no_grad(plain(target)), lx_no_grad(plain(current)), ...)
}
