# What an array's elements are. A type is a list of:
#
#   dtype          the library's
#   r_type         the kind of vector that they come back as, by which base R promotes
#   na_code        the value that stands for NA in an integer dtype
#   code_is_given  whether the user named that value, and so means it to be NA wherever it occurs

# By its name, each one's bytes, r_type, lowest, highest and number. src/types.cpp has the table.
dtypes <- new.env()

check_dtype <- function(dtype, name = "dtype") {
  is_name <- is.character(dtype) && length(dtype) == 1 && nzchar(dtype)
  if (is_name && !is.null(dtypes[[dtype]])) dtype[[1]] else check_choice(dtype, name, ls(dtypes))
}

limits_of <- function(dtype) {
  c(dtypes[[dtype]]$lowest, dtypes[[dtype]]$highest)
}

is_float <- function(dtype) {
  dtypes[[dtype]]$highest == Inf
}

is_wide <- function(dtype) {
  dtype == "int64" || dtype == "uint64"
}

# The code for NA in a result.
spare_value <- function(dtype) {
  if (dtype == "uint64") bit64::lim.integer64()[2] else dtypes[[dtype]]$lowest
}

element_type <- function(dtype, r_type = NULL, na_code = NULL, code_is_given = FALSE) {
  r_type <- r_type %||% dtypes[[dtype]]$r_type
  list(dtype = dtype, r_type = r_type, na_code = na_code, code_is_given = code_is_given)
}

# Logicals that may be NA need a third value, which bool lacks.
logical_type <- function(with_na) {
  if (with_na) element_type("int8", "logical", -128) else element_type("bool")
}

index_type <- function() {
  element_type("int64", "double")
}

type_of <- function(x) {
  .Call(R_swig_array_type, x, FALSE)
}

r_type_of <- function(x) {
  .Call(R_swig_array_r_type, x, FALSE)
}

is_same_type <- function(type, other) {
  identical(type[1:3], other[1:3])
}

# For an array that nobody else has yet.
typed <- function(x, type) {
  native(R_swig_retyped, x, type)
}

new_array <- function(shape, type, device, order = "column_major") {
  typed(core("empty", shape, type$dtype, c_orders[[order]], device), type)
}
