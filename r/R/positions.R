# The arguments of lx_* functions that name positions, as the library counts them.

c_indices <- function(value, name, subject) {
  indices <- array_argument(value, name, subject)
  if (r_type_of(indices) == "logical") fail(name, " is logical, but must hold positions")
  if (has_missing(indices)) fail(name, " has NA, but must hold positions")
  if (is_float(dtype_of(indices))) indices <- converted(indices, index_type(), name)
  if (!is.null(subject)) indices <- moved_beside(indices, subject)
  lowest <- min(bounds_of(indices), 1)
  if (lowest < 1) {
    fail(name, " has ", lowest, ", but positions count from 1", status = "out of range")
  }
  core("subtract", indices, 1)
}

c_positions <- function(value, name, call) {
  subject <- call$subject
  if (is.logical(value)) {
    return(as_elements_of(filled(FALSE, "bool", subject), value, name))
  }
  axis <- call$axis
  extent <- if (is.null(axis)) length(subject) else shape_of(subject)[check_whole(axis, "axis", 1)]
  if (is.na(extent)) refuse(axis, "axis", paste("at most", rank_of(subject)))
  run <- as_progression(value, extent)
  if (is.null(run)) {
    return(c_indices(value, name, subject))
  }
  # At a lone position, the library would take values of the full rank along another axis.
  is_slab <- function(x) is_array(x) && rank_of(x) == rank_of(subject)
  is_lone <- is_scalar(value) && !any(vapply(call$given[-1], is_slab, NA))
  ends <- check_run(run, extent + 1, name)
  if (is_lone) {
    run$first - 1
  } else if (all(ends <= extent)) {
    c_range(run$first - 1, run$count, run$step)
  } else {
    positions_in(run, subject) # a range would drop the position after the last
  }
}

check_run <- function(run, highest, name) {
  ends <- ends_of(run)
  wrong <- ends[ends < 1 | ends > highest]
  if (length(wrong) > 0) {
    reason <- if (wrong[[1]] < 1) "but positions count from 1" else "which is past the end"
    fail(name, " has ", wrong[[1]], ", ", reason, status = "out of range")
  }
  ends
}

c_subscript_list <- function(index, name, subject, mirrored) {
  if (!is.list(index) || inherits(index, "lx_range")) index <- list(index)
  shape <- shape_of(subject)
  index <- one_for_each_axis(index, length(shape), name)
  axes <- cumsum(!vapply(index, is.null, NA))
  runs <- lapply(seq_along(index), function(i) subscript_run(index[[i]], shape[axes[[i]]], name))
  if (mirrored) runs <- rev(runs)
  field <- function(name, type = 0) vapply(runs, `[[`, type, name)
  c_subscripts(field("first") - 1, field("count"), field("step"), field("kind", ""))
}

# Puts TRUE for the axes that "..." stands for or, without one, for the last.
one_for_each_axis <- function(index, rank, name) {
  is_ellipsis <- vapply(index, identical, NA, "...")
  if (sum(is_ellipsis) > 1) fail(name, ' has more than one "..."')
  used <- sum(!is_ellipsis & !vapply(index, is.null, NA))
  if (used > rank) {
    fail(name, " has subscripts for ", used, " axes, but x has ", rank, status = "out of range")
  }
  place <- if (any(is_ellipsis)) base::which(is_ellipsis) - 1 else length(index)
  append(index[!is_ellipsis], rep(list(TRUE), rank - used), place)
}

subscript_run <- function(subscript, extent, name) {
  if (is.null(subscript)) {
    return(c(progression(1, 1), kind = "new_axis"))
  }
  run <- if (isTRUE(subscript)) progression(1, extent) else as_progression(subscript, extent)
  if (is.null(run)) {
    wanted <- 'a position, evenly spaced positions, TRUE, NULL or "..."'
    refuse(subscript, paste("an element of", name), wanted)
  }
  check_run(run, extent, name)
  c(run, kind = if (is_position(subscript)) "index" else "range")
}
