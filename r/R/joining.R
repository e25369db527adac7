# c(), cbind() and rbind().

# An array has no names and no nesting, so the two options change nothing.
c.longaxis <- function(..., recursive = FALSE, use.names = TRUE) {
  joined(as_parts(...))
}

cbind.longaxis <- function(..., deparse.level = 1) {
  side_by_side(as_parts(...), "rows")
}

rbind.longaxis <- function(..., deparse.level = 1) {
  mirrored(side_by_side(lapply(as_parts(...), mirrored_if_matrix), "columns"))
}

as_parts <- function(...) {
  lapply(unname(Filter(Negate(is.null), list(...))), as_operand, "an argument")
}

mirrored_if_matrix <- function(x) {
  if (rank_of(x) == 2) mirrored(x) else x
}

# A vector is a column, a single number fills one, and an empty vector is left out.
side_by_side <- function(parts, lines) {
  parts <- lapply(parts, function(part) if (rank_of(part) == 2) part else flattened(part))
  is_empty <- vapply(parts, function(part) identical(shape_of(part), 0), NA)
  if (any(vapply(parts, NROW, 0) > 0)) parts <- parts[!is_empty]
  is_single <- vapply(parts, function(part) identical(shape_of(part), 1), NA)
  heights <- unique(vapply(parts[!is_single], NROW, 0))
  if (length(heights) > 1) {
    fail("the arguments have ", heights[[1]], " and ", heights[[2]], " ", lines, ", which differ")
  }
  height <- c(heights, 1)[[1]]
  parts[is_single] <- lapply(parts[is_single], expanded, height)
  reshaped(joined(parts), c(height, sum(vapply(parts, NCOL, 0))))
}

joined <- function(parts) {
  if (any_recorded(parts)) {
    model <- new_array(0, joined_type(parts), c_device_of(parts[[1]]))
    parts <- lapply(parts, function(part) mirrored(as_elements_of(model, part, "an argument")))
    return(core("concat", parts, axis = NULL))
  }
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
