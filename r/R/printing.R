# Printing reads only a corner, so it is quick at any size.

print.longaxis <- function(x, ...) {
  if (is_array(x)) print_corner(borrowed(x), ...) else print(plain(x), ...)
  invisible(x)
}

print_corner <- function(x, quote, right, ...) {
  cat("<longaxis ", headline(x), ">\n", sep = "")
  shape <- shape_of(x)
  shown <- if (prod(shape) <= 200) shape else base::pmin(shape, corner_extents(length(shape)))
  if (all(shape > 0)) {
    corner <- labelled_part(x, 0, shown)
    values <- printable(corner)
    if (length(shape) > 1) dim(values) <- shown
    print(labelled_like(values, corner), quote = FALSE, right = TRUE, ...)
    if (any(shown < shape)) cat("# the first ", shape_text(shown), " are shown\n", sep = "")
  }
}

corner_extents <- function(rank) {
  if (rank == 1) 20 else c(10, 6, 2, rep(1, rank))[seq_len(rank)]
}

str.longaxis <- function(object, ...) {
  if (!is_array(object)) {
    return(str(plain(object), ...))
  }
  object <- borrowed(object)
  count <- min(length(object), 10)
  values <- format(printable(object[seq_len(count), drop = FALSE]), digits = 3, trim = TRUE)
  cat(" longaxis", headline(object), trimws(values), if (count < length(object)) "...")
  cat("\n")
  invisible()
}

headline <- function(x) {
  file <- native(R_swig_mapped_file, x)
  toString(c(
    paste0(dtype_of(x), " [", shape_text(shape_of(x)), "]"),
    if (is_coded(x)) paste("NA as", in_digits(lx_na_code(x))),
    if (lx_device(x) != "cpu") paste("on", lx_device(x)),
    if (lx_is_tracked(x)) "tracked",
    if (lx_is_read_only(x)) "read-only",
    if (!is.null(file)) paste("mapped from", encodeString(file$path))
  ))
}

# R has no vector for some 64-bit values, so the library spells those dtypes.
printable <- function(x) {
  if (!is_wide(dtype_of(x))) {
    return(read_values(x))
  }
  digits <- vapply(seq_len(length(x)) - 1, FUN.VALUE = "", function(position) {
    element <- core("slice", flattened(x), c_subscripts(position, 1, kind = "index"))
    native(R_swig_lx_array_text, element)
  })
  replace(digits, read_values(missing_mask(x)), "NA")
}
