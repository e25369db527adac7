# Printing reads only a corner, so it is quick at any size.

print.longaxis <- function(x, ...) {
  cat("<longaxis ", headline(x), ">\n", sep = "")
  shape <- shape_of(x)
  shown <- if (prod(shape) <= 200) shape else base::pmin(shape, corner_extents(length(shape)))
  if (all(shape > 0)) {
    values <- printable(part_of(x, 0, shown))
    if (length(shape) > 1) dim(values) <- shown
    print(values, quote = FALSE, right = TRUE, ...)
    if (any(shown < shape)) cat("# the first ", shape_text(shown), " are shown\n", sep = "")
  }
  invisible(x)
}

corner_extents <- function(rank) {
  if (rank == 1) 20 else c(10, 6, 2, rep(1, rank))[seq_len(rank)]
}

str.longaxis <- function(object, ...) {
  count <- min(length(object), 10)
  values <- format(printable(object[seq_len(count), drop = FALSE]), digits = 3, trim = TRUE)
  cat(" longaxis", headline(object), trimws(values), if (count < length(object)) "...")
  cat("\n")
  invisible()
}

headline <- function(x) {
  toString(c(
    paste0(dtype_of(x), " [", shape_text(shape_of(x)), "]"),
    if (is_coded(x)) paste("NA as", in_digits(attr(x, "na_code"))),
    if (lx_device(x) != "cpu") paste("on", lx_device(x)),
    if (lx_is_tracked(x)) "tracked",
    if (lx_is_read_only(x)) "read-only",
    if (!is.null(attr(x, "origin"))) paste("mapped from", attr(x, "origin")$file$path)
  ))
}

# R has no vector for some 64-bit values, so the library spells those dtypes.
printable <- function(x) {
  if (!is_wide(dtype_of(x))) {
    return(read_values(x))
  }
  digits <- vapply(seq_len(length(x)) - 1, element_text, "", x = x)
  base::replace(digits, read_as(missing_mask(x), "bool"), "NA")
}
