# Missing data: NaN in a float dtype, and the array's code in an integer one.

lx_na_code <- function(x) {
  code <- code_of(described_array(x))
  # R has no number for a uint64 past 2^63, so this is the nearest.
  if (inherits(code, "c_uint64")) 2^64 + as_doubles(`class<-`(code, "integer64")) else code
}

`lx_na_code<-` <- function(x, value) {
  x <- borrowed(described_array(x))
  type <- with_given_code(type_of(x), value)
  recorded <- native(R_swig_mapped_file, x)$na_code
  if (native(R_swig_writes_through, x) && isFALSE(recorded == type$na_code)) {
    fail(
      "x writes to a file that records ", recorded, " as its code, where NA would be stored as a ",
      "number; use lx_copy() first, or map it read-only"
    )
  }
  published(attributed_like(typed(alias_of(x), type), x))
}

with_given_code <- function(type, na_code) {
  element_type(type$dtype, type$r_type, check_na_code(na_code, type$dtype), code_is_given = TRUE)
}

code_of <- function(x) {
  .Call(R_swig_array_code, x, FALSE)
}

is_coded <- function(x) {
  !is.null(code_of(x))
}

# What an operator must skip to pass over missing elements, or NULL if x can have none.
missing_value <- function(x) {
  code_of(x) %||% if (is_float(dtype_of(x))) NA_real_
}

check_na_code <- function(na_code, dtype) {
  if (is.null(na_code)) {
    return(NULL)
  }
  if (dtype == "bool" || is_float(dtype)) fail("na_code needs an integer dtype, not ", dtype)
  if (!is_plain_number(na_code) || length(na_code) != 1 || !holds(dtype, na_code)) {
    refuse(na_code, "na_code", paste("a whole number that", dtype, "holds"))
  }
  if (is.integer64(na_code)) na_code else as.double(na_code)
}

holds <- function(dtype, value) {
  number <- as_doubles(value)
  limits <- limits_of(dtype)
  in_range <- number >= limits[[1]] && number < limits[[2]] + 1
  isTRUE(in_range && number == trunc(number)) || (is.integer64(value) && dtype == "int64")
}

# The type with a code that no element of x has: the first from the dtype's far end.
with_unused_code <- function(type, x) {
  if (type$r_type == "logical") {
    return(logical_type(with_na = TRUE))
  }
  limits <- limits_of(type$dtype)
  codes <- if (limits[[1]] < 0) limits[[1]] + 0:255 else limits[[2]] - 0:255
  is_unused <- function(code) !any(x == code, na.rm = TRUE)
  code <- if (is_wide(type$dtype)) spare_value(type$dtype) else Find(is_unused, codes)
  element_type(type$dtype, type$r_type, code %||% fail(
    "x has NA, and leaves no value of ", type$dtype, " to stand for it; use a wider dtype",
    status = "overflow"
  ))
}

has_missing <- function(x) {
  native(R_swig_has_missing, x)
}

missing_mask <- function(x) {
  native(R_swig_find_missing, x)
}

# To R, NA is a NaN with certain bits, and this counts the others.
count_nan <- function(x) {
  native(R_swig_count_nan, x)
}

count_missing <- function(x) {
  native(R_swig_count_missing, x)
}

# Whether each line along some axes has a missing element, as a vector.
lines_have_missing <- function(x, axes) {
  read_values(native(R_swig_lines_have_missing, x, axes - 1))
}

anyNA.longaxis <- method_of(function(x, recursive = FALSE) has_missing(x))
is.na.longaxis <- method_of(function(x) labelled_like(missing_mask(x), x))
is.nan.longaxis <- method_of(function(x) labelled_like(native(R_swig_find_nan, x), x))
is.infinite.longaxis <- method_of(function(x) labelled_like(core("isinf", x), x))

is.finite.longaxis <- method_of(function(x) {
  labelled_like(with_temporaries(if (is_coded(x)) not(missing_mask(x)) else core("isfinite", x)), x)
})

na.omit.longaxis <- function(object, ...) {
  if (is_array(object)) published(complete_rows(borrowed(object))) else na.omit(plain(object))
}

# The result lists what was left out only if that is little, since it could be billions of rows.
complete_rows <- function(x) {
  if (rank_of(x) > 2) {
    return(x)
  }
  is_matrix <- rank_of(x) == 2
  absent <- if (is_matrix) as_operand(lines_have_missing(x, 2), "x") else missing_mask(x)
  result <- if (is_matrix) x[not(absent), , drop = FALSE] else x[not(absent), drop = FALSE]
  count <- count_true(absent)
  if (count == 0 || count > 2^20) {
    return(result)
  }
  rows <- true_positions(labelled(absent, labels_of(x)[1]))
  native(R_swig_set_attribute, result, "na.action", structure(rows, class = "omit"))
}
