# An array that maps a file carries an attribute, `origin`, from which it can be opened again after
# saveRDS() and readRDS(): the file, what it looked like, and the operators that made this view.

with_origin <- function(x, file) {
  if (file$mode != "copy") {
    file$path <- normalizePath(file$path)
    attr(x, "origin") <- list(file = file, signature = file_signature(x, file), views = list())
  }
  x
}

file_signature <- function(x, file) {
  list(dtype = dtype_of(x), shape = shape_of(x), order = strides_of(x), size = file.size(file$path))
}

inherit_origin <- function(result, place, name, arguments) {
  source <- arguments[[1]]
  origin <- attr(source, "origin")
  if (is.null(origin) || any(vapply(arguments[-1], is_longaxis, NA))) {
    return()
  }
  if (native(R_swig_starts_within, result, source)) {
    view <- list(name = name, arguments = arguments[-1], place = place)
    origin$views <- c(origin$views, list(view))
    attr(result, "origin") <- origin
  }
}

# The native code calls this on meeting a pointer that was deserialized.
reopen <- function(x) {
  origin <- attr(x, "origin") %||% fail(
    "this array lived in the memory of an R process, which serializing does not keep; ",
    "use lx_save() and lx_load(), or as.array()",
    status = "bad handle"
  )
  x <- open_file(origin$file)
  same <- mapply(identical, file_signature(x, origin$file), origin$signature)
  if (!all(same)) {
    fail(
      origin$file$path, " no longer matches the array that was saved: its ",
      names(same)[!same][[1]], " has changed",
      status = "format"
    )
  }
  for (view in origin$views) x <- invoke(view$name, c(list(x), view$arguments))[[view$place]]
  x
}
