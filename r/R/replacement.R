# Writes over what selections pick. Every check comes before the first write.

replace_selected <- function(x, selections, value) {
  if (length(value) != 1 && !all(vapply(selections, function(each) is.null(each$absent), NA))) {
    fail("a subscript has NA, so value must be one number")
  }
  selections <- lapply(selections, without_absent)
  counts <- counts_of(selections)
  if (prod(counts) == 0) {
    return(NULL)
  }
  values <- fitted_to(as_elements_of(x, value, "value"), counts)
  if (length(selections) != 1) {
    replace_by_axis(x, selections, values)
  } else if (has_flat_view(x)) {
    replace_by_axis(flattened(x), selections, values)
  } else {
    values <- detached(values)
    replace_flat(x, selections[[1]], values)
  }
  NULL
}

fitted_to <- function(values, counts) {
  size <- length(values)
  if (size == 0 || prod(counts) %% size != 0) {
    fail("value has ", size, " elements, which does not divide the ", prod(counts), " to replace")
  }
  leading <- match(size, cumprod(c(1, counts))) - 1
  if (is.na(leading)) {
    return(reshaped(recycled(values, prod(counts)), counts))
  }
  expanded(reshaped(values, counts[seq_len(leading)]), counts)
}

# Values that are written piece by piece could be a view of the array that they go into.
detached <- function(values) {
  distinct <- part_of(values, 0, ifelse(strides_of(values) == 0, 1, shape_of(values)))
  expanded(copied(distinct), shape_of(values))
}

replace_by_axis <- function(x, selections, values) {
  part <- within_runs(x, selections)
  replace_scattered(part, selections, scattered_axes(part, selections), values)
}

# One axis can be written at a time, so the others are changed in a copy that is then put back.
replace_scattered <- function(x, selections, axes, values) {
  if (length(axes) == 0) {
    return(fill_in(x, values))
  }
  axis <- axes[[1]]
  selection <- selections[[axis]]
  if (length(axes) > 1) {
    slab <- picked(x, selection, axis)
    replace_scattered(slab, selections, axes[-1], values)
    values <- slab
  }
  if (!is.null(selection$gap)) {
    values <- axis_first(detached(values), axis)
    for_each_run(selection, function(run, start) {
      place <- c_subscripts(run$first - 1, run$count)
      fill_in(axis_first(x, axis), part_of(values, start, run$count), place)
    })
  } else if (is.null(selection$mask)) {
    core("scatter", mirrored(x), selection$positions, mirrored(values), axis = -axis)
  } else {
    core("mask_assign", axis_first(x, axis), selection$mask, axis_first(values, axis))
  }
}

replace_flat <- function(x, selection, values) {
  if (!is.null(selection$mask)) {
    core("mask_assign", mirrored(x), mirrored_mask(selection, x), values)
  } else if (!is.null(selection$positions)) {
    core("scatter", mirrored(x), selection$positions, values)
  } else {
    for_each_piece(selection, x, function(positions, start, count) {
      core("scatter", mirrored(x), positions, part_of(values, start, count))
    })
  }
}
