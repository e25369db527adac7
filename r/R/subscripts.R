# `[` and `[[`. The work is in src/frames.cpp, which calls the other functions here.

`[.longaxis` <- function(x, ..., drop = TRUE) {
  if (!is_array(x)) {
    return(NextMethod())
  }
  .Call(R_swig_extract_in, environment(), parent.frame(), FALSE, FALSE)
}

`[[.longaxis` <- function(x, ..., exact = TRUE) {
  if (!is_array(x)) {
    return(NextMethod())
  }
  .Call(R_swig_extract_in, environment(), parent.frame(), TRUE, FALSE)
}

# With names, or for one of R's own functions, which count on an NA for a position past the end.
extracted <- function(x, subscripts, drop, caller, is_single) {
  if (is_single || !is_in_base_r(caller)) {
    return(native(R_swig_extract_elements, x, as_positions(subscripts, x, is_single), drop))
  }
  rm(caller)
  tryCatch(extracted(x, subscripts, drop, emptyenv(), FALSE), longaxis_out_of_range = function(e) {
    do.call(`[`, c(list(plain(x)), lapply(subscripts, plain), drop = drop))
  })
}

is_position <- function(subscript) {
  is_plain_number(subscript) && length(subscript) == 1 && isTRUE(subscript >= 1)
}

as_positions <- function(subscripts, x, is_single) {
  subscripts <- by_position(subscripts, x)
  if (is_single) subscripts <- lapply(subscripts, plain)
  if (is_single && (length(subscripts) == 0 || !all(vapply(subscripts, is_position, NA)))) {
    fail("each subscript of [[ must be one positive number or one name")
  }
  subscripts
}

# A subscript that is spelled -(a:b), which R would expand. Dots that were passed on belong to some
# other frame than the caller's.
negated <- function(range, call, caller) {
  if (any(all.names(call) == "...")) {
    return(NULL)
  }
  range <- eval(range, caller)
  -range[[1]]:-range[[length(range)]]
}

# R has no call that tells a:b from another lazy vector, but serializes it as its three numbers.
is_colon_range <- function(numbers) {
  colon <- numbers[[1]]:numbers[[length(numbers)]]
  if (is.double(numbers)) colon <- as.double(colon)
  length(colon) == length(numbers) &&
    identical(serialize(numbers, NULL, version = 3), serialize(colon, NULL, version = 3))
}

# Of a matrix with a column for each axis.
flat_positions <- function(index_matrix, shape) {
  coordinates <- trunc(matrix(as.double(index_matrix), ncol = length(shape)))
  is_dropped <- FALSE
  for (axis in rev(seq_along(shape))) {
    column <- coordinates[, axis]
    if (any(column < 0, na.rm = TRUE)) fail("a matrix subscript has a negative number")
    check_within(stats::na.omit(column), shape[[axis]], "a subscript", paste("axis", axis))
    # As in base R, the first NA or 0 of a row decides: NA gives NA, and 0 drops the row.
    is_dropped <- !is.na(column) & (column == 0 | is_dropped)
  }
  base::colSums((t(coordinates[!is_dropped, , drop = FALSE]) - 1) * flat_strides(shape)) + 1
}
