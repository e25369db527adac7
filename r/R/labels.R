# Names and dimnames, which here are both "labels". See src/labels.cpp.

labels_of <- function(x) {
  .Call(R_swig_labels_of, x, FALSE)
}

# For an R value, or an array that nobody else has yet.
labelled <- function(x, labels) {
  .Call(R_swig_labelled, x, labels, FALSE)
}

labelled_like <- function(x, model) {
  .Call(R_swig_labelled_like, x, model, FALSE)
}

attributed_like <- function(x, model) {
  .Call(R_swig_attributed_like, x, model, FALSE)
}

# With a NULL for each axis that has none.
all_labels_of <- function(x) {
  labels_of(x) %||% vector("list", lx_ndim(x))
}

labelled_axes <- function(labels) {
  seq_along(labels)[lengths(labels) > 0]
}

# A view of part of x, with that part of its labels.
labelled_part <- function(x, starts, counts) {
  labels <- labels_of(x)
  starts <- rep_len(starts, length(counts))
  for (axis in intersect(seq_along(counts), labelled_axes(labels))) {
    labels[[axis]] <- labels[[axis]][starts[[axis]] + seq_len(counts[[axis]])]
  }
  labelled(part_of(x, starts, counts), labels)
}

# R keeps dimnames only beside a dim attribute, which cannot hold an extent past 2^31 - 1.
dimnames.longaxis <- function(x) {
  attr(x, "dimnames", exact = TRUE) %||% attr(x, "long_dimnames")
}

`dimnames<-.longaxis` <- function(x, value) {
  if (!is.double(dim(x))) {
    return(NextMethod())
  }
  if (!is.null(value)) {
    fits <- is.list(value) && length(value) == length(dim(x)) &&
      all(lengths(value) == 0 | lengths(value) == dim(x))
    if (!fits) fail("dimnames must be a list with NULL or a name for each position of each axis")
    value <- lapply(value, function(names) if (length(names) > 0) as.character(names))
  }
  `attr<-`(x, "long_dimnames", value)
}

# ---- As subscripts ----

# Turns the names among some subscripts into positions.
by_position <- function(subscripts, x) {
  force(x)
  for (i in seq_along(subscripts)) {
    axis <- if (length(subscripts) > 1) i
    if (is.character(subscripts[[i]])) subscripts[[i]] <- positions_of(subscripts[[i]], x, axis)
  }
  subscripts
}

positions_of <- function(names, x, axis) {
  if (!is.null(axis)) {
    places_of(names, dimnames(x)[axis][[1]])
  } else if (identical(ncol(names), length(dim(x)))) {
    do.call(cbind, lapply(seq_len(ncol(names)), function(j) positions_of(names[, j], x, j)))
  } else {
    places_of(names, names(x))
  }
}

places_of <- function(wanted, names) {
  places <- match(wanted, names, incomparables = c(NA, ""))
  if (anyNA(places)) {
    fail(
      "a subscript is out of bounds: no position has the name ",
      described(wanted[is.na(places)][[1]]),
      status = "out of range"
    )
  }
  places
}

# The native code calls this with what `[` has made of x, and how much each subscript picked.
with_picked_labels <- function(result, x, subscripts, counts) {
  labels <- if (length(subscripts) == 1) list(names(x)) else labels_of(x)
  for (axis in intersect(seq_along(subscripts), labelled_axes(labels))) {
    subscript <- subscripts[[axis]]
    run <- as_progression(subscript, length(labels[[axis]]))
    if (!is.null(run)) subscript <- seq(run$first, by = run$step, length.out = run$count)
    labels[[axis]] <- labels[[axis]][plain(subscript)]
  }
  if (lx_ndim(result) < length(counts)) {
    # A single element keeps a name only if just one axis has any.
    labels <- labels[if (all(counts == 1)) lengths(labels) > 0 else counts != 1]
    if (length(labels) != lx_ndim(result)) labels <- NULL
  }
  labelled(result, labels)
}
