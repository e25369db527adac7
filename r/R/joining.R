# c(), cbind() and rbind().

c.longaxis <- function(..., recursive = FALSE, use.names = TRUE) {
  values <- borrowed_each(list(...))
  if (!are_parts(values)) {
    return(do.call(c, c(lapply(values, plain), recursive = recursive, use.names = use.names)))
  }
  labelled(joined(values), if (use.names) list(joined_names(values)))
}

cbind.longaxis <- function(..., deparse.level = 1) {
  bound("cbind", borrowed_each(list(...)), spelled_names(substitute(list(...)), deparse.level))
}

rbind.longaxis <- function(..., deparse.level = 1) {
  bound("rbind", borrowed_each(list(...)), spelled_names(substitute(list(...)), deparse.level))
}

# Whether the package is to join these, and not base R.
are_parts <- function(values) {
  for (x in values) if (!is.null(x) && !is_operand(x)) return(FALSE)
  any_array(values)
}

# Base R names a stand-in for each part.
joined_names <- function(values) {
  is_named <- !is.null(names(values))
  for (x in values) is_named <- is_named || !is.null(names(x))
  if (is_named) {
    native(R_swig_refuse_past_budget, sum(lengths(values)), 8)
    names(do.call(c, lapply(values, function(x) stats::setNames(raw(length(x)), names(x)))))
  }
}

# The name that each argument gives to its row or column, if it is a vector.
spelled_names <- function(call, deparse.level) {
  spelled <- as.list(call)[-1]
  names <- names(spelled) %||% character(length(spelled))
  is_deparsed <- names == "" & deparse.level >= base::ifelse(vapply(spelled, is.name, NA), 1, 2)
  replace(names, is_deparsed, vapply(spelled[is_deparsed], deparse1, ""))
}

bound <- function(generic, values, names) {
  is_vector <- vapply(values, function(x) length(dim(x)) != 2, NA)
  names(values) <- replace(names, !is_vector, "")
  by_row <- generic == "rbind"
  result <- if (are_parts(values)) {
    published(with_temporaries({
      parts <- lapply(Filter(Negate(is.null), values), as_operand, "an argument")
      if (by_row) parts <- lapply(parts, mirrored_if_matrix)
      result <- side_by_side(parts)
      if (by_row && !is.null(result)) mirrored(result) else result
    }))
  }
  if (is.null(result)) {
    return(do.call(generic, c(lapply(values, plain), deparse.level = 0)))
  }
  turn <- if (by_row) rev else identity
  labelled(result, turn(bound_labels(values, turn(dim(result))[[1]], turn)))
}

# As for cbind(): the first row names that fit, and a name for each column.
bound_labels <- function(values, height, turn) {
  is_bound <- function(x) length(dim(x)) == 2 || length(x) > 0 || (height == 0 && !is.null(x))
  values <- Filter(is_bound, values)
  labels <- Map(values, names(values), f = function(x, name) {
    if (length(dim(x)) != 2) {
      return(list(if (length(x) == height) names(x), name))
    }
    own <- turn(all_labels_of(x))
    list(own[[1]], own[[2]])
  })
  is_matrix <- lengths(lapply(values, dim)) == 2
  rows <- lapply(c(labels[is_matrix], labels), `[[`, 1)
  columns <- lapply(labels, `[[`, 2)
  is_named <- any(nzchar(unlist(columns)))
  for (i in seq_along(columns)[is_named & is_matrix & lengths(columns) == 0]) {
    columns[[i]] <- character(turn(dim(values[[i]]))[[2]])
  }
  list(Find(Negate(is.null), rows), if (is_named) unlist(columns, use.names = FALSE))
}

mirrored_if_matrix <- function(x) {
  if (rank_of(x) == 2) mirrored(x) else x
}

# A vector is a column, a single number fills one, and an empty vector is left out. NULL if base R
# has to recycle a vector in some other way.
side_by_side <- function(parts) {
  parts <- lapply(parts, function(part) if (rank_of(part) == 2) part else flattened(part))
  is_empty <- vapply(parts, function(part) identical(shape_of(part), 0), NA)
  if (any(vapply(parts, NROW, 0) > 0)) parts <- parts[!is_empty]
  is_single <- vapply(parts, function(part) identical(shape_of(part), 1), NA)
  heights <- unique(vapply(parts[!is_single], NROW, 0))
  if (length(heights) > 1) {
    return(NULL)
  }
  height <- c(heights, 1)[[1]]
  parts[is_single] <- lapply(parts[is_single], expanded, height)
  reshaped(joined(parts), c(height, sum(vapply(parts, NCOL, 0))))
}

joined <- function(values) {
  .Call(R_swig_join, values, FALSE)
}
