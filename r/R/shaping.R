# The generics that rearrange. Those that give views make them read-only, because R code does not
# expect a write to t(x) to change x.

t.longaxis <- function(x) {
  if (rank_of(x) > 2) fail("x has ", rank_of(x), " axes, but t() takes a matrix or a vector")
  read_only(mirrored(padded(x, 2)))
}

aperm.longaxis <- function(a, perm = NULL, ...) {
  if (...length() > 0) fail_unsupported("aperm() with other arguments than perm")
  axes <- as.double(seq_len(rank_of(a)))
  perm <- check_per_axis(perm %||% rev(axes), "perm")
  if (!identical(sort(perm), axes)) fail("perm must name each of the ", length(axes), " axes once")
  read_only(permuted(a, perm))
}

rev.longaxis <- function(x) {
  read_only(part_of(flattened(x), length(x) - 1, length(x), -1))
}

`dim<-.longaxis` <- function(x, value) {
  shape <- check_per_axis(value %||% length(x), "dim", lowest = 0)
  if (prod(shape) != length(x)) {
    fail("dim is ", shape_text(shape), ", but x has ", length(x), " elements")
  }
  reshaped(x, shape)
}

head.longaxis <- function(x, n = 6L, ...) {
  copied(part_of(x, 0, end_counts(x, n)))
}

tail.longaxis <- function(x, n = 6L, ...) {
  counts <- end_counts(x, n)
  copied(part_of(x, shape_of(x) - counts, counts))
}

# How much of each axis n asks for. A negative number is how much to leave out, and NA is all.
end_counts <- function(x, n) {
  shape <- shape_of(x)
  if (!is_plain_number(n) || all(is.na(n)) || length(n) > max(1, length(shape))) {
    refuse(n, "n", "a number for each of the leading axes")
  }
  n <- trunc(as.double(n))[seq_along(shape)]
  as.double(ifelse(is.na(n), shape, ifelse(n < 0, base::pmax(0, shape + n), base::pmin(n, shape))))
}

diff.longaxis <- function(x, lag = 1L, differences = 1L, ...) {
  lag <- check_whole(lag, "lag", lowest = 1)
  if (rank_of(x) != 2) x <- flattened(x)
  if (lag * check_whole(differences, "differences", lowest = 1) >= NROW(x)) {
    return(x[0])
  }
  for (i in seq_len(differences)) {
    count <- NROW(x) - lag
    x <- part_of(x, lag, count) - part_of(x, 0, count)
  }
  x
}

rep.longaxis <- function(x, times = 1, length.out = NA, each = 1, ...) {
  x <- flattened(x)
  if (check_whole(each, "each", 0) != 1) x <- lx_repeat(x, each)
  if (!isTRUE(is.na(length.out))) {
    if (length(x) == 0) fail("x is empty, so it cannot fill length.out")
    copied(recycled(x, check_whole(length.out, "length.out", 0)))
  } else if (length(times) == 1) {
    lx_tile(x, check_whole(times, "times", 0))
  } else {
    lx_repeat(x, times)
  }
}
