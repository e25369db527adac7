# Makes arrays of R's vectors, and converts elements without changing their values.

as_longaxis <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  UseMethod("as_longaxis")
}

as_longaxis.default <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  type <- wanted_type(x, element_type(natural_dtype(x, "x")), dtype, na_code)
  labelled_like(on_device(converted(x, type, "x"), device), x)
}

as_longaxis.data.frame <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  if (any(vapply(x, is.integer64, NA))) fail("x has an integer64 column; convert it on its own")
  for (i in seq_along(x)) natural_dtype(x[[i]], paste("column", names(x)[[i]], "of x"))
  as_longaxis(as.matrix(x), dtype, na_code, device)
}

as_longaxis.longaxis <- function(x, dtype = NULL, na_code = NULL, device = NULL) {
  if (!is_array(x)) {
    return(as_longaxis(plain(x), dtype, na_code, device))
  }
  source <- borrowed(x)
  type <- wanted_type(source, type_of(source), dtype, na_code)
  is_changed <- !is_same_type(type, type_of(source))
  if (!is_changed && is.null(device) && is.atomic(x)) {
    return(x)
  }
  result <- on_device(if (is_changed) converted(source, type, "x") else source, device)
  published(labelled_like(result, source))
}

on_device <- function(x, device) {
  if (is.null(device)) x else core_like("to_device", x, c_device(device))
}

wanted_type <- function(x, type, dtype, na_code) {
  if (!is.null(dtype) && check_dtype(dtype) != type$dtype) {
    keeps_code <- type$code_is_given && dtype != "bool" && !is_float(dtype) &&
      holds(dtype, type$na_code)
    type <- element_type(dtype, NULL, if (keeps_code) type$na_code, keeps_code)
  } else if (!is.null(dtype)) {
    type$r_type <- dtypes[[dtype]]$r_type
  }
  if (!is.null(na_code)) {
    return(with_given_code(if (type$dtype == "bool") logical_type(TRUE) else type, na_code))
  }
  needs_code <- is.null(type$na_code) && !is_float(type$dtype) &&
    (if (is.integer64(x)) any(is.na(x)) else anyNA(x))
  if (needs_code) with_unused_code(type, x) else type
}

natural_dtype <- function(values, name) {
  if (is_array(values)) {
    return(dtype_of(values))
  }
  if (!is_plain_number(values) && !is.logical(values) && !is.raw(values)) {
    refuse(values, name, "an array, or a numeric, logical or raw vector")
  }
  if (is.integer64(values)) {
    return("int64")
  }
  c(logical = "bool", integer = "int32", double = "float64", raw = "uint8")[[typeof(values)]]
}

# A new array, from an array or an R vector.
converted <- function(x, type, name) {
  native(R_swig_convert, x, type, name)
}

# For an expression that is read before R goes on, and so may be deferred whoever can write to x.
lazy_doubles <- function(x) {
  converted(core_like("lazy", x), element_type("float64"), "x")
}

# An array of any value that base R could compute with.
as_operand <- function(value, name) {
  if (is_array(value)) {
    return(value)
  }
  natural_dtype(value, name)
  native(R_swig_make_operand, value, name)
}

# A value as elements that can be stored in x.
as_elements_of <- function(x, value, name) {
  type <- type_of(x)
  if (!is_array(value) || !is_same_type(type_of(value), type)) {
    natural_dtype(value, name)
    value <- converted(value, type, name)
  }
  moved_beside(value, x)
}
