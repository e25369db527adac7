# Turns one of R's subscripts into a selection along an axis. That has a count, and one of:
#
#   run        a progression, from 1
#   gap        a progression of step 1, which is all that is left out
#   positions  an int64 vector, from 0
#   mask       a bool for each position
#
# If the subscript has NA, `absent` has a bool for each selected position.

run_selection <- function(run) {
  list(run = run, count = run$count)
}

whole_selection <- function(extent) {
  run_selection(progression(1, extent))
}

mask_selection <- function(mask, absent = NULL) {
  list(mask = mask, count = count_true(mask), absent = absent)
}

# `axis` is list(array, extent, name), where the name is for messages.
as_selection <- function(subscript, axis) {
  if (isTRUE(subscript)) {
    return(whole_selection(axis$extent))
  }
  if (is.factor(subscript)) subscript <- as.integer(subscript)
  run <- as_progression(subscript %||% integer(), axis$extent)
  if (!is.null(run)) {
    return(select_run(run, axis))
  }
  values <- flattened(moved_beside(as_operand(subscript, "a subscript"), axis$array))
  if (r_type_of(values) == "logical") select_logical(values, axis) else select_listed(values, axis)
}

# Whether subscripts with these bounds leave positions out.
excludes <- function(bounds, axis) {
  if (any(bounds < 0) && any(bounds > 0)) fail("a subscript mixes positive and negative numbers")
  check_within(bounds, axis$extent, "a subscript", axis$name)
  any(bounds < 0)
}

select_run <- function(run, axis) {
  ends <- ends_of(run)
  is_exclusion <- excludes(ends, axis)
  if (any(ends == 0)) {
    run <- progression(run$first + run$step * (ends[[1]] == 0), run$count - 1, run$step)
  }
  if (is_exclusion) exclude_run(sort(-ends_of(run)), run, axis) else run_selection(run)
}

exclude_run <- function(ends, run, axis) {
  kept <- axis$extent - run$count
  if (abs(run$step) == 1 && (ends[[1]] == 1 || ends[[2]] == axis$extent)) {
    return(run_selection(progression(if (ends[[1]] == 1) ends[[2]] + 1 else 1, kept)))
  }
  if (abs(run$step) == 1) {
    return(list(gap = progression(ends[[1]], run$count), count = kept))
  }
  mask <- filled(TRUE, "bool", axis$array, axis$extent)
  fill_in(mask, FALSE, c_subscripts(ends[[1]] - 1, run$count, abs(run$step)))
  list(mask = mask, count = kept)
}

# Calls visit(run, start) on each run of a selection, where `start` counts the positions before it.
for_each_run <- function(selection, visit) {
  gap <- selection$gap
  if (is.null(gap)) {
    return(visit(selection$run, 0))
  }
  before <- gap$first - 1
  visit(progression(1, before), 0)
  visit(progression(gap$first + gap$count, selection$count - before), before)
}

select_logical <- function(values, axis) {
  if (length(values) > max(1, axis$extent)) {
    fail(
      "a logical subscript has ", length(values), " elements, but ", axis$name, " has ",
      axis$extent,
      status = "out of range"
    )
  }
  if (length(values) == 0 || axis$extent == 0) {
    return(run_selection(progression(1, 0)))
  }
  values <- recycled(values, axis$extent)
  if (!anyNA(values)) {
    return(mask_selection(cast(values, "bool")))
  }
  absent <- missing_mask(values)
  mask <- or(cast(values, "bool"), absent)
  mask_selection(mask, core("mask_select", absent, mask))
}

select_listed <- function(values, axis) {
  absent <- if (anyNA(values)) missing_mask(values)
  if (!is.null(absent)) values <- core("where", absent, TRUE, values)
  bounds <- trunc(bounds_of(values))
  is_exclusion <- excludes(bounds, axis)
  values <- cast(values, "int64")
  if (any(bounds == 0)) {
    named <- cast(values, "bool")
    values <- core("mask_select", values, named)
    if (!is.null(absent)) absent <- core("mask_select", absent, named)
  }
  if (!is_exclusion) {
    return(list(positions = core("subtract", values, 1), count = length(values), absent = absent))
  }
  excluded <- filled(FALSE, "bool", values, axis$extent)
  core("scatter_add", excluded, core("subtract", -1, values), TRUE)
  mask_selection(not(excluded))
}

# The same, less the places where the subscript was NA.
without_absent <- function(selection) {
  if (is.null(selection$absent)) {
    return(selection)
  }
  present <- not(selection$absent)
  if (is.null(selection$mask)) {
    positions <- core("mask_select", selection$positions, present)
    return(list(positions = positions, count = length(positions)))
  }
  mask <- copied(selection$mask)
  core("mask_assign", mask, selection$mask, present)
  mask_selection(mask)
}

# A matrix with a column for each axis names one element in each row.
is_index_matrix <- function(subscript, x) {
  rank_of(x) > 1 && is.numeric(subscript) && identical(dim(subscript)[-1], rank_of(x))
}

flat_positions <- function(index_matrix, x) {
  shape <- shape_of(x)
  coordinates <- trunc(matrix(as.double(index_matrix), ncol = length(shape)))
  for (axis in seq_along(shape)) {
    if (any(coordinates[, axis] < 0, na.rm = TRUE)) fail("a matrix subscript has a negative number")
    check_within(stats::na.omit(coordinates[, axis]), shape[[axis]], "a subscript", axis_name(axis))
  }
  strides <- flat_strides(shape)
  # As in base R, the first NA or 0 of a row decides: NA gives NA, and 0 drops the row.
  is_dropped <- FALSE
  for (axis in rev(seq_along(shape))) {
    is_dropped <- !is.na(coordinates[, axis]) & (coordinates[, axis] == 0 | is_dropped)
  }
  coordinates <- coordinates[!is_dropped, , drop = FALSE]
  base::colSums((t(coordinates) - 1) * strides) + 1
}

axis_name <- function(axis) {
  paste("axis", axis)
}

# What each of `count` subscripts runs along: an axis or, for a lone one, all the elements.
subscript_axes <- function(count, x) {
  if (count == 1) {
    return(list(list(array = x, extent = length(x), name = "the array")))
  }
  shape <- shape_of(x)
  if (count != length(shape)) {
    fail("there are ", count, " subscripts, but the array has ", length(shape), " axes")
  }
  lapply(seq_len(count), function(i) list(array = x, extent = shape[[i]], name = axis_name(i)))
}

as_selections <- function(subscripts, x) {
  if (length(subscripts) == 1 && is_index_matrix(subscripts[[1]], x)) {
    subscripts[[1]] <- flat_positions(subscripts[[1]], x)
  }
  Map(as_selection, subscripts, subscript_axes(length(subscripts), x))
}
