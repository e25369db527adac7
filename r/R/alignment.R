# R aligns shapes from the first axis. These are the operators for which mirroring every array
# would not do that, since some of their axes have a fixed place.

aligned <- function(operator, given) {
  if (operator$mirrored && !is.null(given[["mask"]])) {
    with_masked_axes_last(given)
  } else if (takes_index_arrays(operator)) {
    with_picks_reversed(given)
  } else {
    switch(operator$name,
      matmul = ,
      solve = with_batches_padded(given),
      grad = with_cotangent_padded(check_variables(given)),
      given
    )
  }
}

# Undoes that for a result.
realigned <- function(x, operator, given) {
  if (operator$mirrored && !is.null(given[["mask"]])) {
    rotated(x, rank_of(x) - 1)
  } else if (takes_index_arrays(operator)) {
    picks_reversed(x, given$indices)
  } else {
    x
  }
}

# A mask covers the leading axes, which must be the last for the mirror to bring them back in front.
with_masked_axes_last <- function(given) {
  masked <- rank_of(given$mask)
  shape <- shape_of(given[[1]])
  if (!identical(shape_of(given$mask), shape[seq_len(masked)])) {
    fail("mask is ", shape_text(shape_of(given$mask)), ", but x is ", shape_text(shape))
  }
  given[[1]] <- rotated(given[[1]], masked)
  for (name in setdiff(names(Filter(is_array, given))[-1], "mask")) {
    given[[name]] <- rotated(padded(given[[name]], length(shape) - masked + 1), 1)
  }
  given
}

# Moves some leading axes to the end.
rotated <- function(x, count) {
  axes <- seq_len(rank_of(x))
  permuted(x, c(axes[axes > count], axes[axes <= count]))
}

takes_index_arrays <- function(operator) {
  any(operator$types == "index_arrays")
}

# Index arrays are mirrored, and so are the leading axes of what they pick. x stays as it is.
with_picks_reversed <- function(given) {
  rank <- picks_rank(given$indices) + rank_of(given[[1]]) - length(given$indices)
  for (name in names(Filter(is_array, given))[-1]) {
    given[[name]] <- picks_reversed(padded(given[[name]], rank), given$indices)
  }
  given$indices <- lapply(given$indices, mirrored)
  given
}

picks_rank <- function(indices) {
  max(0, vapply(indices, rank_of, 0))
}

picks_reversed <- function(x, indices) {
  axes <- seq_len(rank_of(x))
  is_picked <- axes <= picks_rank(indices)
  permuted(x, c(rev(axes[is_picked]), axes[!is_picked]))
}

# The matrices are the last two axes, so a shorter stack gains its axes just before them.
with_batches_padded <- function(given) {
  ranks <- vapply(given[1:2], rank_of, 0)
  shorter <- base::which.min(ranks)
  if (ranks[[shorter]] > 2) {
    shape <- append(shape_of(given[[shorter]]), rep(1, abs(diff(ranks))), ranks[[shorter]] - 2)
    given[[shorter]] <- reshaped(given[[shorter]], shape)
  }
  given
}

with_cotangent_padded <- function(given) {
  weights <- given[["cotangent"]]
  if (!is.null(weights)) {
    if (length(weights) == 1) weights <- reshaped(weights, numeric())
    given$cotangent <- padded(weights, rank_of(given$y))
  }
  given
}
