# Views that keep an array's element type. Axes count from 1, and positions from 0.

part_of <- function(x, starts, counts, steps = 1) {
  core_like("slice", x, c_subscripts(starts, counts, steps))
}

alias_of <- function(x) {
  part_of(x, 0, numeric())
}

# The library's flat order is by row, so on this view it is R's.
mirrored <- function(x) {
  core_like("transpose", x)
}

permuted <- function(x, axes) {
  core_like("transpose", x, axes - 1)
}

# A copy, if the strides allow no view.
reshaped <- function(x, shape) {
  core_like("reshape", x, shape, c_orders[["column_major"]])
}

flattened <- function(x) {
  reshaped(x, length(x))
}

# How far a step along each axis moves in R's flat order.
flat_strides <- function(shape) {
  cumprod(c(1, shape))[seq_along(shape)]
}

padded <- function(x, rank) {
  shape <- shape_of(x)
  reshaped(x, c(shape, rep(1, max(0, rank - length(shape)))))
}

# Aligned from the first axis.
expanded <- function(x, shape) {
  core_like("broadcast_to", padded(x, length(shape)), shape)
}

recycled <- function(x, count) {
  native(R_swig_recycle, x, count)
}

copied <- function(x) {
  core_like("copy", x, c_orders[["column_major"]])
}
