# The way down to the C library. Here axes and positions count from 0, and flat order is by row.

# SWIG gives each routine a last argument, which ours ignore. Where the time of a small call counts,
# .Call() is written out.
native <- function(routine, ...) {
  .Call(dontCheck(routine), ..., FALSE)
}

# Runs an operator by the library's own rules, and gives its first result.
core <- function(name, ...) {
  .Call(R_swig_invoke_once, name, list(...), FALSE, FALSE)
}

# The same for one that has several results, as a list.
core_all <- function(name, ...) {
  .Call(R_swig_invoke, name, list(...), FALSE)
}

# The same for one that moves the elements of x, whose type the result keeps.
core_like <- function(name, x, ...) {
  .Call(R_swig_invoke_once, name, list(x, ...), TRUE, FALSE)
}

# One of the words that an operator's argument may be.
operator_word <- function(declaration, argument, word) {
  c_choice(word, argument, declaration$choices[[argument]])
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
  .Call(R_swig_array_shape, x, FALSE)
}

rank_of <- function(x) {
  length(shape_of(x))
}

strides_of <- function(x) {
  native(R_swig_lx_array_strides, x)
}

dtype_of <- function(x) {
  .Call(R_swig_array_dtype, x, FALSE)
}

# An array of one value, on the device of another.
filled <- function(value, dtype, beside, shape = numeric()) {
  core("full", shape, value, dtype, c_orders[["column_major"]], c_device_of(beside))
}

cast <- function(x, dtype) {
  if (dtype_of(x) == dtype) x else core("astype", x, dtype)
}

fill_in <- function(x, values, index = c_subscripts(0, numeric())) {
  core("assign", x, index, values)
}

moved_beside <- function(x, other) {
  core_like("to_device", x, c_device_of(other))
}

not <- function(mask) core("logical_not", mask)
and <- function(a, b) core("logical_and", a, b)
or <- function(a, b) core("logical_or", a, b)

count_true <- function(mask) {
  read_doubles(core("sum", mask))
}
