# What serialize() keeps of an array, beside the attributes that R keeps. The state is a list of
# `version`, `type`, `shape` and either
#
#   file    what it was opened from, what tells that from a replacement, and the view's place in it
#   pieces  its bytes, a few MiB at a time, so that they never all lie in R's memory
#
# or, once it has been freed, neither. The native code calls the functions here.

serial_version <- 2L

# x is NULL if it has no handle.
serial_state <- function(x, type, shape, file) {
  state <- list(version = serial_version, type = type, shape = shape)
  if (is.null(x)) {
    return(c(state, list(file = file)))
  }
  identity <- if (!is.null(file)) identity_of(file)
  is_same_file <- !is.null(identity) && identical(identity[1:2], file$identity[1:2])
  offset <- if (is_same_file) native(R_swig_offset_in_file, x)
  if (is.null(offset)) {
    return(c(state, pieces_of(x)))
  }
  # A file that is mapped for writing is meant to change.
  file$identity <- if (file$mode == "map") identity else identity[1:3]
  file$view <- list(
    offset = offset, shape = shape, strides = strides_of(x), read_only = lx_is_read_only(x)
  )
  c(state, list(file = file))
}

# The pieces share an environment, in which reading the first makes the array.
pieces_of <- function(x) {
  is_by_row <- rank_of(x) > 1 && !is.unsorted(-abs(strides_of(x)), strictly = TRUE)
  target <- list2env(parent = emptyenv(), list(
    type = type_of(x), shape = shape_of(x), order = if (is_by_row) "row_major" else "column_major"
  ))
  size <- 4 * block_size()
  starts <- seq(0, by = size, length.out = max(1, ceiling(length(x) / size)))
  list(target = target, pieces = lapply(starts, function(start) {
    native(R_swig_new_piece, list(x = x, target = target, start = start, size = size))
  }))
}

in_storage_order <- function(x, target) {
  if (target$order == "row_major") mirrored(x) else x
}

piece_state <- function(piece) {
  count <- min(piece$size, length(piece$x) - piece$start)
  bytes <- with_temporaries(
    native(R_swig_read_bytes, in_storage_order(piece$x, piece$target), piece$start, count)
  )
  list(target = piece$target, start = piece$start, bytes = bytes)
}

restore_piece <- function(state) {
  target <- state$target
  if (is.null(target$array)) {
    target$array <- lasting(new_array(target$shape, target$type, c_device("cpu"), target$order))
  }
  with_temporaries(
    native(R_swig_write_bytes, in_storage_order(target$array, target), state$start, state$bytes)
  )
  raw()
}

restore_array <- function(state) {
  if (!isTRUE(state$version <= serial_version)) {
    fail("this array was stored by a later version of longaxis", status = "format")
  }
  if (!is.null(state$target)) {
    x <- state$target$array
    if (!is_array(x)) fail("the stored array is damaged", status = "format")
    state$target$array <- NULL
    return(x)
  }
  x <- native(R_swig_unopened_array, state$type, state$shape, state$file)
  # To open a file for writing would change it, and hold off other saves, so that waits for a use.
  if (identical(state$file$mode, "map")) try_to_open(borrowed(x))
  x
}

# One missing file should not keep a whole workspace from loading. Its error comes with each use.
try_to_open <- function(code) {
  tryCatch(code, longaxis_error = function(error) NULL)
}

open_view <- function(file) {
  stored <- file$identity
  view <- file$view
  x <- open_file(file[setdiff(names(file), c("identity", "view"))])
  if (!identical(native(R_swig_mapped_file, x)$identity[names(stored)], stored)) {
    lx_free(x)
    fail(
      file$path, " no longer matches the array that was saved: it has been changed or replaced ",
      "since; lx_load() gives what it holds now",
      status = "format"
    )
  }
  on.exit(lx_free(x))
  native(R_swig_strided_view, x, view$offset, view$shape, view$strides, view$read_only)
}

# Release 1.0 stored a pointer with attributes: the type, and for a mapped array its file, what
# that looked like, and the operators that made the view.
open_pointer <- function(pointer) {
  origin <- attr(pointer, "origin") %||% fail(
    "this array was serialized by longaxis 1.0, which kept no elements",
    status = "bad handle"
  )
  x <- borrowed(open_file(origin$file))
  signature <- list(
    dtype = dtype_of(x), shape = shape_of(x), order = strides_of(x),
    size = file.size(origin$file$path)
  )
  same <- mapply(identical, signature, origin$signature)
  if (!all(same)) {
    fail(
      origin$file$path, " no longer matches the array that was saved: its ",
      names(same)[!same][[1]], " has changed",
      status = "format"
    )
  }
  for (view in origin$views) {
    x <- native(R_swig_invoke, view$name, c(list(x), view$arguments))[[view$place]]
  }
  type <- element_type(dtype_of(x), attr(pointer, "r_type"), attr(pointer, "na_code"), TRUE)
  published(lasting(typed(alias_of(x), type)))
}
