lx_shape <- function(x) {
  if (is_array(x)) shape_of(x) else as.double(dim(x) %||% length(x))
}

lx_ndim <- function(x) {
  length(lx_shape(x))
}

# An array for what has only our class, so that it answers as the one it came from would.
described_array <- function(x) {
  as_operand(check_classed(x), "x")
}

lx_strides <- function(x) {
  strides_of(described_array(x))
}

lx_dtype <- function(x) {
  dtype_of(described_array(x))
}

lx_device <- function(x) {
  device <- c_device_of(described_array(x))
  kind <- device_kinds[[device[[1]] + 1]]
  if (kind == "cpu") kind else paste0(kind, ":", device[[2]])
}

lx_is_read_only <- function(x) {
  native(R_swig_lx_array_read_only, described_array(x))
}

lx_free <- function(x) {
  if (is_array(check_classed(x))) native(R_swig_free_array, x)
  invisible()
}

# An array that release 1.0 stored is a pointer, and has its length and type only by methods.
length.longaxis <- function(x) {
  size <- .Call(R_swig_array_length, x, FALSE)
  if (size > 2^20) check_asker(size, sys.parent())
  if (is.double(size) && identical(sys.call(-1)[[1]], quote(seq_along))) {
    fail("seq_along() cannot count past 2^31 - 1; use seq_len(length(x))", status = "overflow")
  }
  size
}

is.numeric.longaxis <- function(x) {
  if (is_array(x)) r_type_of(x) != "logical" else is.numeric(unclass(x))
}

# An array of one axis is a vector, and R's vectors have no dim.
dim.longaxis <- function(x) {
  dim <- attr(x, "dim", exact = TRUE)
  size <- .Call(R_swig_array_length, x, FALSE)
  if (size > 2^20) check_asker(size, sys.parent())
  if (!is.null(dim) || !is_array(x)) {
    return(dim)
  }
  shape <- shape_of(x)
  if (length(shape) > 1) integer_if_fits(shape)
}

is.array.longaxis <- function(x) {
  !is.null(dim(x))
}

is.matrix.longaxis <- function(x) {
  length(dim(x)) == 2
}

integer_if_fits <- function(sizes) {
  if (all(sizes <= .Machine$integer.max)) as.integer(sizes) else sizes
}
