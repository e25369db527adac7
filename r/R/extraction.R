# Copies what selections pick.

extract <- function(x, selections) {
  result <- if (length(selections) > 1) {
    extract_by_axis(x, selections)
  } else if (has_flat_view(x) || is_recorded(x)) {
    extract_by_axis(flattened(x), selections)
  } else {
    extract_flat(x, selections[[1]])
  }
  for (axis in seq_along(selections)) {
    absent <- selections[[axis]]$absent
    if (!is.null(absent)) result <- with_absent(result, absent, axis)
  }
  result
}

with_absent <- function(x, absent, axis) {
  code <- na_value(type_of(x), "a subscript")
  if (is_recorded(x)) {
    along <- base::replace(rep(1, rank_of(x)), axis, length(absent))
    return(with_na(x, reshaped(absent, along), type_of(x)))
  }
  core("mask_assign", axis_first(x, axis), absent, code)
  x
}

extract_by_axis <- function(x, selections) {
  part <- within_runs(x, selections)
  axes <- scattered_axes(part, selections)
  for (axis in axes) part <- picked(part, selections[[axis]], axis)
  if (length(axes) == 0) copied(part) else part
}

extract_flat <- function(x, selection) {
  if (!is.null(selection$mask)) {
    return(like(core("mask_select", mirrored(x), mirrored_mask(selection, x)), x))
  }
  if (!is.null(selection$positions)) {
    return(like(core("take", mirrored(x), selection$positions), x))
  }
  result <- new_array(selection$count, type_of(x), c_device_of(x))
  for_each_piece(selection, x, function(positions, start, count) {
    core("take", mirrored(x), positions, out = part_of(result, start, count))
  })
  result
}

# The view that the selections which are runs leave.
within_runs <- function(x, selections) {
  shape <- shape_of(x)
  runs <- lapply(seq_along(shape), function(i) selections[[i]]$run %||% progression(1, shape[[i]]))
  field <- function(name) vapply(runs, `[[`, 0, name)
  part_of(x, field("first") - 1, field("count"), field("step"))
}

# The other axes. Those that shrink the array most come first, to keep what lies between small.
scattered_axes <- function(x, selections) {
  axes <- base::which(vapply(selections, function(selection) is.null(selection$run), NA))
  if (length(axes) < 2) axes else axes[base::order(counts_of(selections)[axes] / shape_of(x)[axes])]
}

counts_of <- function(selections) {
  vapply(selections, `[[`, 0, "count")
}

picked <- function(x, selection, axis) {
  gap <- selection$gap
  result <- if (!is.null(gap)) {
    core("delete", mirrored(x), c_range(gap$first - 1, gap$count), axis = -axis)
  } else if (is.null(selection$mask)) {
    core("take", mirrored(x), selection$positions, axis = -axis)
  } else if (rank_of(x) == 1) {
    core("mask_select", x, selection$mask)
  } else {
    core("delete", mirrored(x), not(selection$mask), axis = -axis)
  }
  like(mirrored(result), x)
}

mirrored_mask <- function(selection, x) {
  mirrored(reshaped(selection$mask, shape_of(x)))
}

# Spells out the positions of a run, or around a gap, a block at a time.
for_each_piece <- function(selection, beside, visit) {
  for_each_run(selection, function(run, offset) {
    for_each_box(run$count, block_size(), "subscript", function(start, count) {
      piece <- progression(run$first + start * run$step, count, run$step)
      visit(positions_in(piece, beside), offset + start, count)
    })
  })
}
