# The way down to the C library. Here axes and positions count from 0, and flat order is by row.

# SWIG gives each routine a last argument, which ours ignore.
native <- function(routine, ...) {
  .Call(dontCheck(routine), ..., FALSE)
}

invoke <- function(name, arguments) {
  results <- native(R_swig_invoke, name, arguments)
  for (place in seq_along(results)) {
    add_temporary(results[[place]])
    inherit_origin(results[[place]], place, name, arguments)
  }
  results
}

# Runs an operator by the library's own rules, and gives its first result.
core <- function(name, ...) {
  results <- invoke(name, list(...))
  if (length(results) > 0) results[[1]]
}

c_orders <- c(row_major = 0, column_major = 1)
c_subscript_kinds <- c(index = 0, range = 1, new_axis = 2)

c_bounds <- function(start, count, step) {
  rbind(start * (count > 0), (start + (count - 1) * step + sign(step)) * (count > 0), step)
}

c_range <- function(start, count, step = 1) {
  `class<-`(c_bounds(start, count, step), "c_range")
}

c_subscripts <- function(start, count, step = 1, kind = "range") {
  rank <- length(count)
  kinds <- rep_len(c_subscript_kinds[kind], rank)
  bounds <- c_bounds(rep_len(start, rank), count, rep_len(step, rank))
  `class<-`(rbind(kinds, bounds), "c_subscripts")
}

c_device_of <- function(x) {
  `class<-`(native(R_swig_lx_array_device, x), "c_device")
}

shape_of <- function(x) {
  native(R_swig_lx_array_shape, x)
}

rank_of <- function(x) {
  length(shape_of(x))
}

strides_of <- function(x) {
  native(R_swig_lx_array_strides, x)
}

dtype_of <- function(x) {
  dtypes$name[[native(R_swig_lx_array_dtype, x) + 1]]
}

# An array of one value, on the device of another.
filled <- function(value, dtype, beside, shape = numeric()) {
  core(
    "full", shape, value,
    dtype = c_dtype(dtype), order = c_orders[["column_major"]], device = c_device_of(beside)
  )
}

cast <- function(x, dtype) {
  if (dtype_of(x) == dtype) x else core("astype", x, c_dtype(dtype))
}

fill_in <- function(x, values, index = c_subscripts(0, numeric())) {
  core("assign", x, index, values)
}

moved_beside <- function(x, other) {
  like(core("to_device", x, c_device_of(other)), x)
}

not <- function(mask) core("logical_not", mask)
and <- function(a, b) core("logical_and", a, b)
or <- function(a, b) core("logical_or", a, b)

any_true <- function(mask) {
  read_as(core("any", mask), "bool")
}

count_true <- function(mask) {
  read_as(core("sum", mask), "float64")
}
