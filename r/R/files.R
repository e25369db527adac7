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

c_chunks <- function(chunks) {
  if (!is.null(chunks)) check_per_axis(chunks, "chunks", lowest = 1)
}

# As write.table() takes them: whether to write the array's own, or others in their place.
c_names <- function(value, name, own) {
  if (is.character(value)) check_strings(value, name) else if (check_flag(value, name)) own
}

is_text_path <- function(path) {
  grepl("[.][ct]sv([.]gz)?$", path, ignore.case = TRUE, useBytes = TRUE)
}

lx_load <- function(path, mode = "copy", member = NULL, na_code = NULL, ..., dimnames = TRUE) {
  if (!is.null(member)) check_string(member, "member")
  wants_labels <- check_flag(dimnames, "dimnames")
  file <- list(path = c_path(path), mode = mode, member = member, reading = c_reading(...))
  x <- with_na_code(open_file(file), na_code)
  if (wants_labels) with_labels_in_file(x, file$path, file$reading) else x
}

lx_load_raw <- function(path, dtype, shape = -1, order = "column_major", offset = 0, mode = "copy",
                        big_endian = FALSE, na_code = NULL) {
  raw <- list(
    dtype = dtypes[[check_dtype(dtype)]]$number, shape = check_per_axis(shape, "shape"),
    order = c_order(order), offset = check_whole(offset, "offset", lowest = 0),
    big_endian = check_flag(big_endian, "big_endian")
  )
  with_na_code(open_file(list(path = c_path(path), mode = mode, raw = raw)), na_code)
}

lx_load_all <- function(path, mode = "copy", ..., dimnames = TRUE) {
  wants_labels <- check_flag(dimnames, "dimnames")
  file <- list(path = c_path(path), mode = mode, reading = c_reading(...))
  arrays <- read_with(file$reading, R_swig_flat_load_all, file$path, c_mode(mode))
  for (i in seq_along(arrays)) with_origin(arrays[[i]], c(file, member = names(arrays)[[i]]))
  if (wants_labels && length(arrays) == 1) with_labels_in_file(arrays[[1]], file$path, file$reading)
  arrays
}

lx_load_metadata <- function(path) {
  native(R_swig_lx_load_metadata, c_path(path))
}

lx_create_file <- function(path, shape, dtype = "float64", order = "column_major", na_code = NULL,
                           overwrite = FALSE) {
  path <- c_path(path)
  type <- with_given_code(element_type(check_dtype(dtype %||% "float64")), na_code)
  x <- native(
    R_swig_create_file, path, check_per_axis(shape, "shape"), type, c_order(order),
    check_flag(overwrite, "overwrite")
  )
  with_origin(x, list(path = path, mode = "map_writable"))
}

lx_save <- function(x, path, compress = FALSE, metadata = NULL, chunks = NULL, row_names = TRUE,
                    column_names = TRUE) {
  file <- c_path(path)
  metadata <- c_metadata(metadata)
  coded <- for_file(x, "x")
  on.exit(lx_free(coded))
  own <- if (is_text_path(file)) labels_of(x)
  native(
    R_swig_flat_save, file, coded, compress, metadata, c_chunks(chunks),
    c_names(row_names, "row_names", own[1][[1]]), c_names(column_names, "column_names", own[2][[1]])
  )
  invisible(path)
}

lx_save_all <- function(arrays, path, compress = FALSE, metadata = NULL, chunks = NULL) {
  if (!is.list(arrays)) refuse(arrays, "arrays", "a list of arrays")
  file <- c_path(path)
  metadata <- c_metadata(metadata)
  labels <- names(arrays) %||% character(length(arrays))
  unnamed <- is.na(labels) | labels == ""
  labels[unnamed] <- paste0("arr_", seq_len(sum(unnamed)) - 1)
  coded <- stats::setNames(lapply(arrays, for_file, "an element of arrays"), labels)
  on.exit(lapply(coded, lx_free))
  native(R_swig_save_all, file, coded, compress, metadata, c_chunks(chunks))
  invisible(path)
}

for_file <- function(x, name) {
  native(R_swig_with_code_for_file, as_operand(x, name))
}

lx_flush <- function(x) {
  native(R_swig_lx_flush, described_array(x))
  invisible(x)
}

open_file <- function(file) {
  mode <- c_mode(file$mode)
  raw <- file$raw
  x <- if (!is.null(raw)) {
    native(
      R_swig_flat_load_raw, file$path, raw$dtype, raw$shape, raw$order, raw$offset, mode,
      raw$big_endian
    )
  } else {
    read_with(file$reading %||% c_reading(), R_swig_flat_load, file$path, mode, file$member)
  }
  with_origin(x, file)
}

# A mapped array remembers its file, for serial.R.
with_origin <- function(x, file) {
  if (file$mode == "copy") {
    return(x)
  }
  file$path <- normalizePath(file$path)
  file["na_code"] <- list(lx_na_code(x))
  file$identity <- identity_of(file)
  native(R_swig_mark_as_mapped, x, file)
}

# Each array of a Zarr group has a folder of its own.
identity_of <- function(file) {
  own_folder <- if (dir.exists(file$path) && !is.null(file$member)) {
    native(R_swig_file_identity, paste0(file$path, "/", c_path(file$member)))
  }
  own_folder %||% native(R_swig_file_identity, file$path)
}

# The elements are what they are, so the code that a file records counts over the one given.
with_na_code <- function(x, na_code) {
  type <- type_of(x)
  if (is.null(na_code)) {
    return(x)
  }
  if (is.null(type$na_code) || (is_plain_number(na_code) && isTRUE(na_code == type$na_code))) {
    return(typed(x, with_given_code(type, na_code)))
  }
  warning(
    "the file records ", in_digits(lx_na_code(x)), " as its code for NA, so na_code is not used; ",
    "lx_na_code(x) <- value changes it",
    call. = FALSE
  )
  x
}
