# Makes arrays of R's vectors, and converts elements without changing their values.

as_longaxis <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  UseMethod("as_longaxis")
}

as_longaxis.default <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  type <- wanted_type(element_type(natural_dtype(x, "x")), dtype, na_code)
  on_device(from_vector(x, type, "x"), device)
}

as_longaxis.data.frame <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  if (any(vapply(x, is.integer64, NA))) fail("x has an integer64 column; convert it on its own")
  for (i in seq_along(x)) natural_dtype(x[[i]], paste("column", names(x)[[i]], "of x"))
  as_longaxis(as.matrix(x), dtype, na_code, device)
}

as_longaxis.longaxis <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  type <- wanted_type(type_of(x), dtype, na_code)
  on_device(if (identical(type, type_of(x))) x else converted(x, type, "x"), device)
}

on_device <- function(x, device) {
  if (is.null(device)) x else like(core("to_device", x, c_device(device)), x)
}

wanted_type <- function(type, dtype, na_code) {
  if (!is.null(dtype)) {
    dtype <- check_choice(dtype, "dtype", dtypes$name)
    keeps_code <- !is.null(type$na_code) && dtype != "bool" && !is_float(dtype) &&
      holds(dtype, type$na_code)
    type <- element_type(dtype, na_code = if (keeps_code) type$na_code)
  }
  if (is.null(na_code)) {
    return(type)
  }
  if (type$dtype == "bool") type <- logical_type(with_na = TRUE)
  element_type(type$dtype, type$r_type, check_na_code(na_code, type$dtype))
}

natural_dtype <- function(values, name) {
  if (!is_plain_number(values) && !is.logical(values) && !is.raw(values)) {
    refuse(values, name, "an array, or a numeric, logical or raw vector")
  }
  if (is.integer64(values)) {
    return("int64")
  }
  c(logical = "bool", integer = "int32", double = "float64", raw = "uint8")[[typeof(values)]]
}

# The code by which R itself marks NA in a vector.
stored_na_code <- function(values) {
  if (is.integer64(values)) -2^63 else if (is.integer(values) || is.logical(values)) -2^31
}

from_vector <- function(values, type, name) {
  result <- new_array(lx_shape(values), type, c_device("cpu"))
  flat <- flattened(result)
  for_each_block(flat, "as_longaxis", function(start, count) {
    block <- native(R_swig_from_vector, values, start, count)
    add_temporary(block)
    attr(block, "na_code") <- stored_na_code(values)
    fill_in(flat, converted_block(block, type, name), c_subscripts(start, count))
  })
  result
}

# An array of any value that base R could compute with, so NA needs no code from the user.
as_operand <- function(value, name) {
  if (is_longaxis(value)) {
    return(value)
  }
  dtype <- natural_dtype(value, name)
  with_na <- if (dtype == "int64") sum(is.na(value)) > 0 else dtype != "float64" && anyNA(value)
  type <- element_type(dtype, na_code = if (with_na) stored_na_code(value))
  from_vector(value, if (dtype == "bool") logical_type(with_na) else type, name)
}

# A value as elements that can be stored in x.
as_elements_of <- function(x, value, name) {
  type <- type_of(x)
  if (is_longaxis(value)) {
    same <- dtype_of(value) == type$dtype && type$r_type != "logical" &&
      (!is_coded(value) || identical(attr(value, "na_code"), type$na_code))
    return(moved_beside(if (same) value else converted(value, type, name), x))
  }
  natural_dtype(value, name)
  if (is_storable(value, type)) {
    return(typed(filled(value, type$dtype, x, shape = 1), type))
  }
  moved_beside(from_vector(value, type, name), x)
}

# Whether a value is one number that the library can store as it is.
is_storable <- function(value, type) {
  if (is.object(value) || !is_scalar(value) || is.na(value)) {
    return(FALSE)
  }
  limiting <- limiting_dtype(type)
  is_float(limiting) || (is_whole(value) && holds(limiting, value))
}

# The dtype whose values an element may take. A logical that may be NA has room for others.
limiting_dtype <- function(type) {
  if (type$r_type == "logical") "bool" else type$dtype
}

converted <- function(x, type, name) {
  map_blocks(list(x), type, "as_longaxis", function(block) converted_block(block, type, name))
}

converted_block <- function(block, type, name) {
  if (is_float(type$dtype) && !is_coded(block)) {
    return(block)
  }
  absent <- missing_mask(block)
  has_missing <- any_true(absent)
  code <- if (has_missing) na_value(type, name)
  if (has_missing) block <- core("where", absent, FALSE, block)
  values <- if (is_float(type$dtype)) cast(block, type$dtype) else cast_exactly(block, type, name)
  if (has_missing) core("where", absent, filled(code, type$dtype, block), values) else values
}

# The same, but in the type's own dtype even where the library would convert as it goes.
block_as <- function(block, type, name) {
  cast(converted_block(block, type, name), type$dtype)
}

cast_exactly <- function(block, type, name) {
  limiting <- limiting_dtype(type)
  if (dtype_of(block) == limiting) {
    return(cast(block, type$dtype))
  }
  values <- cast(block, limiting)
  changed <- core("not_equal", values, block)
  if (any_true(changed)) {
    culprit <- first_text(block, changed)
    fail(name, " has ", culprit, ", which ", limiting, " cannot hold", status = "overflow")
  }
  if (is_wide(limiting) && is_float(dtype_of(block))) {
    rounded <- core("greater_equal", core("abs", cast(block, "float64")), exact_limit)
    if (any_true(rounded)) {
      fail(
        name, " has ", first_text(block, rounded),
        ", and a double past 2^53 may have been rounded; use bit64::as.integer64()",
        status = "overflow"
      )
    }
  }
  cast(values, type$dtype)
}

first_text <- function(x, mask) {
  format(printable(part_of(core("mask_select", x, mask), 0, 1)), digits = 15, scientific = 8)
}
