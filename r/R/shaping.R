# The generics that rearrange. Those that give views make them read-only, so that a write in place
# to t(x) cannot change x. `[<-` gives such a view elements of its own.

transposed <- function(x) {
  shape <- shape_of(x)
  if (length(shape) > 2) fail("x has ", length(shape), " axes, but t() takes a matrix or a vector")
  view <- .Call(R_swig_read_only_view, x, "transpose", c(shape, 1, 1)[1:2], NULL, FALSE)
  labelled(view, c(labels_of(x), list(NULL, NULL))[2:1])
}

t.longaxis <- method_of(transposed)

aperm.longaxis <- function(a, perm = NULL, ...) {
  if (!is_array(a) || is.character(perm) || ...length() > 0) {
    return(aperm(for_base_r(a), perm, ...))
  }
  a <- borrowed(a)
  axes <- as.double(seq_len(rank_of(a)))
  perm <- check_per_axis(perm %||% rev(axes), "perm")
  if (!identical(sort(perm), axes)) fail("perm must name each of the ", length(axes), " axes once")
  view <- native(R_swig_read_only_view, a, "transpose", shape_of(a), perm - 1)
  published(labelled(view, labels_of(a)[perm]))
}

rev.longaxis <- method_of(function(x) {
  labelled(native(R_swig_read_only_view, x, "flip", length(x), NULL), list(rev(names(x))))
})

`dim<-.longaxis` <- function(x, value) {
  if (!is_array(x)) {
    return(NextMethod())
  }
  shape <- check_per_axis(value %||% length(x), "dim", lowest = 0)
  if (prod(shape) != length(x)) {
    fail("dim is ", shape_text(shape), ", but x has ", length(x), " elements")
  }
  result <- native(R_swig_with_shape, x, shape)
  # As in base R, one axis that is named by dim can have dimnames.
  if (length(value) == 1 && shape < 2^31) native(R_swig_set_attribute, result, "dim", shape)
  result
}

head.longaxis <- method_of(function(x, n = 6L, ...) {
  part <- labelled_part(x, 0, end_counts(x, n))
  labelled_like(copied(part), part)
})

tail.longaxis <- method_of(function(x, n = 6L, keepnums = TRUE, ...) {
  counts <- end_counts(x, n)
  starts <- shape_of(x) - counts
  part <- labelled_part(x, starts, counts)
  labels <- all_labels_of(part)
  # A number for each of millions of rows would take more memory than they do.
  is_numbered <- keepnums & rank_of(x) > 1 & !is.na(n[seq_along(counts)]) & counts <= 2^16
  for (axis in seq_along(counts)[is_numbered & lengths(labels) == 0]) {
    numbers <- in_digits(starts[[axis]] + seq_len(counts[[axis]]))
    pattern <- c("[%s,]", "[,%s]", "%s")[[min(axis, 3)]]
    labels[[axis]] <- format(sprintf(pattern, numbers), justify = "right")
  }
  labelled(copied(part), labels)
})

# How much of each axis n asks for. A negative number is how much to leave out, and NA is all.
end_counts <- function(x, n) {
  shape <- shape_of(x)
  if (!is.numeric(n) || all(is.na(n)) || length(n) > max(1, length(shape))) {
    refuse(n, "n", "a number for each of the leading axes")
  }
  n <- trunc(as.double(n))[seq_along(shape)]
  counts <- base::ifelse(n < 0, base::pmax(0, shape + n), base::pmin(n, shape))
  as.double(base::ifelse(is.na(n), shape, counts))
}

diff.longaxis <- method_of(function(x, lag = 1L, differences = 1L, ...) {
  lag <- check_whole(lag, "lag", lowest = 1)
  if (rank_of(x) > 2 || rank_of(x) == 0) x <- flattened(x)
  if (lag * check_whole(differences, "differences", lowest = 1) >= NROW(x)) {
    return(x[0])
  }
  for (i in seq_len(differences)) {
    count <- NROW(x) - lag
    x <- labelled_part(x, lag, count) - part_of(x, 0, count)
  }
  x
})

rep.longaxis <- method_of(function(x, times = 1, length.out = NA, each = 1, ...) {
  has_length <- !isTRUE(is.na(length.out))
  if (length(x) == 0) {
    return(in_base_r("rep", x, times = plain(times), length.out = length.out, each = each))
  }
  names <- if (!is.null(names(x))) rep(names(x), plain(times), length.out, each)
  x <- flattened(x)
  if (check_whole(each, "each", 0) != 1) x <- lx_repeat(x, each)
  labelled(labels = list(names), if (has_length) {
    copied(recycled(x, check_whole(length.out, "length.out", 0)))
  } else if (length(times) == 1) {
    lx_tile(x, check_whole(trunc(times + 0), "times", 0))
  } else {
    lx_repeat(x, as_longaxis(trunc(c(times)), "int64"))
  })
})
