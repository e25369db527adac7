# sort() and order(). The work is in src/sorting.cpp.

sort.longaxis <- method_of(function(x, decreasing = FALSE, na.last = NA, ...) {
  if (isTRUE(list(...)$index.return)) {
    in_base_r("sort", x, decreasing, na.last = na.last, ...)
  } else if (is.null(names(x))) {
    native(R_swig_sort_elements, x, decreasing, check_na_last(na.last))
  } else {
    x[ordering(x, decreasing = decreasing, na.last = na.last), drop = FALSE]
  }
})

# Every method gives the same order.
ordering <- function(..., na.last = TRUE, decreasing = FALSE, method = NULL) {
  keys <- lapply(list(...), as_operand, "a key")
  if (any(lengths(keys) != length(keys[[1]]))) fail("the keys differ in length")
  if (all(length(decreasing) != c(1, length(keys)))) refuse(decreasing, "decreasing", "one per key")
  decreasing <- rep_len(vapply(decreasing, check_flag, NA, "decreasing"), length(keys))
  native(R_swig_order_by, keys, decreasing, check_na_last(na.last))
}

check_na_last <- function(na.last) {
  if (!is.logical(na.last) || length(na.last) != 1) refuse(na.last, "na.last", "TRUE, FALSE or NA")
  na.last
}
