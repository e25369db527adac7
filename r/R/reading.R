# The options of the calls that read a file, and the labels that they find in it.

# As the native calls take them, and in their order.
c_reading <- function(follow_external = FALSE, dtype = NULL, separator = NULL, decimal = NULL,
                      header = NULL, row_names = NULL, skip_lines = NULL, columns = NULL,
                      missing_words = NULL) {
  by_name <- is.character(columns)
  list(
    follow_external = check_flag(follow_external, "follow_external"),
    dtype = if (is.null(dtype)) -1 else dtypes[[check_dtype(dtype)]]$number,
    separator = if (!is.null(separator)) check_string(separator, "separator"),
    decimal = if (!is.null(decimal)) check_string(decimal, "decimal"),
    header = c_presence(header, "header"),
    row_names = c_presence(row_names, "row_names"),
    skip_lines = if (!is.null(skip_lines)) check_whole(skip_lines, "skip_lines", lowest = 0),
    columns = if (!is.null(columns) && !by_name) c_columns(columns),
    named_columns = if (by_name) check_strings(columns, "columns"),
    missing_words = if (!is.null(missing_words)) check_strings(missing_words, "missing_words")
  )
}

c_presence <- function(value, name) {
  if (is.null(value)) 0 else 1 + check_flag(value, name)
}

c_columns <- function(columns) {
  positions <- if (is.numeric(columns)) as_doubles(columns) else NA
  if (!all(is_whole(positions) & positions >= 1)) {
    refuse(columns, "columns", "names, or positions from 1")
  }
  positions - 1
}

# A native call whose last arguments are those options.
read_with <- function(reading, routine, ...) {
  do.call(native, c(list(routine, ...), unname(reading)))
}

lx_members <- function(path, ...) {
  list2DF(read_with(c_reading(...), R_swig_flat_members, c_path(path)))
}

lx_load_labels <- function(path, axis, ...) {
  if (!check_whole(axis, "axis") %in% 1:2) refuse(axis, "axis", "1 or 2")
  labels_in_file(c_path(path), axis, c_reading(...))
}

labels_in_file <- function(path, axis, reading) {
  labels <- read_with(reading, R_swig_flat_load_labels, path, axis - 1)
  if (length(labels) > 0) labels
}

# For an array that nobody else has yet.
with_labels_in_file <- function(x, path, reading) {
  if (rank_of(x) == 2) labelled(x, lapply(1:2, labels_in_file, path = path, reading)) else x
}
