# What an array's elements are. The library knows the dtype. Two attributes add what R needs:
#
#   r_type   the kind of vector that they come back as, which base R's rules of promotion go by
#   na_code  the value that stands for NA in an integer dtype

# In the order of the C ABI's numbers.
dtypes <- list(
  name = c(
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
    "float16", "bfloat16", "float32", "float64"
  ),
  r_type = c(
    "logical", "integer", "integer", "integer", "integer64", "integer", "integer", "double",
    "integer64", "double", "double", "double", "double"
  ),
  lowest = c(0, -2^7, -2^15, -2^31, -2^63, 0, 0, 0, 0, rep(-Inf, 4)),
  highest = c(1, 2^c(7, 15, 31, 63, 8, 16, 32, 64) - 1, rep(Inf, 4))
)

c_dtype <- function(dtype, name = "dtype") {
  c_choice(dtype, name, dtypes$name)
}

limits_of <- function(dtype) {
  row <- match(dtype, dtypes$name)
  c(dtypes$lowest[[row]], dtypes$highest[[row]])
}

is_float <- function(dtype) {
  dtypes$highest[match(dtype, dtypes$name)] == Inf
}

is_wide <- function(dtype) {
  dtype %in% c("int64", "uint64")
}

# The narrowest signed dtype that holds the bounds and keeps its lowest value free to mean NA.
narrowest_signed <- function(bounds) {
  Find(function(dtype) max(abs(bounds)) <= limits_of(dtype)[[2]], c("int8", "int16", "int32"))
}

# The code for NA in a result.
spare_value <- function(dtype) {
  if (dtype == "uint64") bit64::lim.integer64()[2] else limits_of(dtype)[[1]]
}

element_type <- function(dtype, r_type = NULL, na_code = NULL) {
  r_type <- r_type %||% dtypes$r_type[[match(dtype, dtypes$name)]]
  list(dtype = dtype, r_type = r_type, na_code = na_code)
}

# Logicals that may be NA need a third value, which bool lacks.
logical_type <- function(with_na) {
  if (with_na) element_type("int8", "logical", -128) else element_type("bool")
}

index_type <- function(na_code = NULL) {
  element_type("int64", "double", na_code)
}

type_of <- function(x) {
  element_type(dtype_of(x), attr(x, "r_type"), attr(x, "na_code"))
}

r_type_of <- function(x) {
  attr(x, "r_type") %||% type_of(x)$r_type
}

# A pointer's attributes change in place, so these two are for arrays that nobody else has yet.
typed <- function(x, type) {
  attr(x, "r_type") <- type$r_type
  attr(x, "na_code") <- type$na_code
  x
}

like <- function(x, model) {
  typed(x, list(r_type = attr(model, "r_type"), na_code = attr(model, "na_code")))
}

new_array <- function(shape, type, device, order = "column_major") {
  x <- core("empty", shape, c_dtype(type$dtype), c_orders[[order]], device)
  typed(x, type)
}
