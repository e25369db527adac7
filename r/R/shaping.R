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

c.longaxis <- function(...) {
  parts <- lapply(Filter(Negate(is.null), list(...)), as_operand, "an argument")
  result <- new_array(sum(vapply(parts, length, 0)), joined_type(parts), c_device_of(parts[[1]]))
  start <- 0
  for (part in parts) {
    with_temporaries({
      place <- reshaped(part_of(result, start, length(part)), shape_of(part))
      fill_in(place, as_elements_of(result, part, "an argument"))
    })
    start <- start + length(part)
  }
  result
}

joined_type <- function(parts) {
  types <- unique(lapply(parts, type_of))
  if (length(types) == 1) {
    return(types[[1]])
  }
  r_types <- vapply(types, `[[`, "", "r_type")
  coded <- any(vapply(parts, is_coded, NA))
  if ("integer64" %in% r_types) {
    element_type("int64", na_code = if (any(vapply(parts, anyNA, NA))) -2^63)
  } else if ("double" %in% r_types) {
    element_type("float64")
  } else if ("integer" %in% r_types) {
    element_type("int32", na_code = if (coded) -2^31)
  } else {
    logical_type(coded)
  }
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
  as.double(ifelse(is.na(n), shape, ifelse(n < 0, pmax(0, shape + n), pmin(n, shape))))
}
