load_modes <- c("copy", "map", "map_writable")

c_mode <- function(mode) {
  c_choice(mode, "mode", load_modes)
}

# A path that the locale cannot spell goes as its UTF-8 bytes. R would make it "<U+00E9>".
c_path <- function(path) {
  encoding <- Encoding(check_string(path, "path"))
  if (encoding %in% c("UTF-8", "latin1") && is.na(iconv(path, encoding, ""))) {
    path <- rawToChar(charToRaw(enc2utf8(path)))
  }
  path.expand(path)
}

c_metadata <- function(metadata) {
  if (is.null(metadata)) {
    return(NULL)
  }
  if (is.list(metadata) && all(lengths(metadata) == 1) && all(vapply(metadata, is.character, NA))) {
    metadata <- vapply(metadata, identity, "")
  }
  named <- length(names(metadata)) == length(metadata)
  if (!is.character(metadata) || !named || anyNA(c(metadata, names(metadata)))) {
    refuse(metadata, "metadata", "named strings, with no NA")
  }
  metadata
}

lx_load <- function(path, mode = "copy", member = NULL, na_code = NULL) {
  if (!is.null(member)) check_string(member, "member")
  file <- list(path = c_path(path), mode = mode, member = member)
  with_na_code(with_origin(open_file(file), file), na_code)
}

lx_load_raw <- function(path, dtype, shape = -1, order = "column_major", offset = 0, mode = "copy",
                        big_endian = FALSE, na_code = NULL) {
  raw <- list(
    dtype = c_dtype(dtype), shape = check_per_axis(shape, "shape"), order = c_order(order),
    offset = check_whole(offset, "offset", lowest = 0),
    big_endian = check_flag(big_endian, "big_endian")
  )
  file <- list(path = c_path(path), mode = mode, raw = raw)
  with_na_code(with_origin(open_file(file), file), na_code)
}

lx_load_all <- function(path, mode = "copy") {
  path <- c_path(path)
  arrays <- native(R_swig_load_all, path, c_mode(mode))
  Map(
    function(x, member) with_origin(x, list(path = path, mode = mode, member = member)),
    arrays, names(arrays)
  )
}

lx_load_metadata <- function(path) {
  native(R_swig_lx_load_metadata, c_path(path))
}

lx_create_file <- function(path, shape, dtype = "float64", order = "column_major", na_code = NULL,
                           overwrite = FALSE) {
  path <- c_path(path)
  dtype <- dtype %||% "float64"
  type <- c_dtype(dtype)
  check_na_code(na_code, dtype)
  x <- native(
    R_swig_flat_create_file, path, check_per_axis(shape, "shape"), type, c_order(order),
    check_flag(overwrite, "overwrite")
  )
  with_na_code(with_origin(x, list(path = path, mode = "map_writable")), na_code)
}

lx_save <- function(x, path, compress = FALSE, metadata = NULL) {
  native(
    R_swig_flat_save, c_path(path), array_argument(x, "x"), check_flag(compress, "compress"),
    c_metadata(metadata)
  )
  invisible(path)
}

lx_save_all <- function(arrays, path, compress = FALSE, metadata = NULL) {
  if (!is.list(arrays)) refuse(arrays, "arrays", "a list of arrays")
  labels <- names(arrays) %||% character(length(arrays))
  unnamed <- is.na(labels) | labels == ""
  labels[unnamed] <- paste0("arr_", seq_len(sum(unnamed)) - 1)
  arrays <- stats::setNames(lapply(arrays, array_argument, "an element of arrays"), labels)
  native(
    R_swig_save_all, c_path(path), arrays, check_flag(compress, "compress"), c_metadata(metadata)
  )
  invisible(path)
}

lx_flush <- function(x) {
  native(R_swig_lx_flush, x)
  invisible(x)
}

open_file <- function(file) {
  mode <- c_mode(file$mode)
  raw <- file$raw
  if (!is.null(raw)) {
    native(
      R_swig_flat_load_raw, file$path, raw$dtype, raw$shape, raw$order, raw$offset, mode,
      raw$big_endian
    )
  } else if (!is.null(file$member)) {
    native(R_swig_flat_load_member, file$path, file$member, mode)
  } else {
    native(R_swig_flat_load, file$path, mode)
  }
}

with_na_code <- function(x, na_code) {
  attr(x, "na_code") <- check_na_code(na_code, dtype_of(x))
  x
}
