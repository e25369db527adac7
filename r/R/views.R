# Views that keep an array's element type. Axes count from 1, and positions from 0.

part_of <- function(x, starts, counts, steps = 1) {
  like(core("slice", x, c_subscripts(starts, counts, steps)), x)
}

alias_of <- function(x) {
  part_of(x, 0, numeric())
}

# The library's flat order is by row, so on this view it is R's.
mirrored <- function(x) {
  like(core("transpose", x), x)
}

permuted <- function(x, axes) {
  like(core("transpose", x, axes - 1), x)
}

axis_first <- function(x, axis) {
  permuted(x, c(axis, seq_len(rank_of(x))[-axis]))
}

# The axes, from the one whose elements lie closest together.
storage_order <- function(x) {
  base::order(abs(strides_of(x)))
}

# For work that may take the elements in any order.
stored <- function(x) {
  permuted(x, rev(storage_order(x)))
}

# A copy, if the strides allow no view.
reshaped <- function(x, shape) {
  like(core("reshape", x, shape, c_orders[["column_major"]]), x)
}

flattened <- function(x) {
  reshaped(x, length(x))
}

# How far a step along each axis moves in R's flat order.
flat_strides <- function(shape) {
  cumprod(c(1, shape))[seq_along(shape)]
}

has_flat_view <- function(x) {
  shape <- shape_of(x)
  strides <- strides_of(x)[shape > 1]
  shape <- shape[shape > 1]
  length(x) == 0 || all(strides[-1] == (strides * shape)[-length(shape)])
}

padded <- function(x, rank) {
  shape <- shape_of(x)
  reshaped(x, c(shape, rep(1, max(0, rank - length(shape)))))
}

# Aligned from the first axis.
expanded <- function(x, shape) {
  like(core("broadcast_to", padded(x, length(shape)), shape), x)
}

recycled <- function(x, count) {
  size <- length(x)
  part_of(flattened(expanded(flattened(x), c(size, ceiling(count / size)))), 0, count)
}

copied <- function(x) {
  like(core("copy", x, c_orders[["column_major"]]), x)
}

# A view that repeats an element is read-only, and so is each part of it. Such a view shares the
# storage of x, which lets gradients pass through it, and notice a later write to x.
read_only <- function(x) {
  if (lx_is_read_only(x)) {
    return(x)
  }
  if (rank_of(x) == 32) {
    return(copied(x))
  }
  twice <- core("broadcast_to", x, c(2, shape_of(x)))
  like(core("slice", twice, c_subscripts(0, 1, kind = "index")), x)
}
