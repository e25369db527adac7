is_longaxis <- function(x) {
  inherits(x, "longaxis")
}

lx_shape <- function(x) {
  if (is_longaxis(x)) shape_of(x) else as.double(dim(x) %||% length(x))
}

lx_ndim <- function(x) {
  length(lx_shape(x))
}

lx_strides <- function(x) {
  strides_of(x)
}

lx_dtype <- function(x) {
  dtype_of(x)
}

lx_device <- function(x) {
  device <- c_device_of(x)
  kind <- device_kinds[[device[[1]] + 1]]
  if (kind == "cpu") kind else paste0(kind, ":", device[[2]])
}

lx_is_read_only <- function(x) {
  native(R_swig_lx_array_read_only, x)
}

lx_na_code <- function(x) {
  attr(check_array(x), "na_code")
}

`lx_na_code<-` <- function(x, value) {
  code <- check_na_code(value, dtype_of(x))
  typed(alias_of(x), element_type(dtype_of(x), r_type_of(x), code))
}

lx_free <- function(x) {
  invisible(native(R_swig_free_array, x))
}

length.longaxis <- function(x) {
  integer_if_fits(native(R_swig_lx_array_size, x))
}

# An array of one axis is a vector, and R's vectors have no dim.
dim.longaxis <- function(x) {
  shape <- shape_of(x)
  if (length(shape) > 1) integer_if_fits(shape)
}

is.array.longaxis <- function(x) {
  rank_of(x) > 1
}

is.matrix.longaxis <- function(x) {
  rank_of(x) == 2
}

is.numeric.longaxis <- function(x) {
  r_type_of(x) != "logical"
}

integer_if_fits <- function(sizes) {
  if (all(sizes <= .Machine$integer.max)) as.integer(sizes) else sizes
}
