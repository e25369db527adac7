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
  if (!any(length(decreasing) == c(1, ...length()))) refuse(decreasing, "decreasing", "one per key")
  for (flag in decreasing) check_flag(flag, "decreasing")
  .Call(R_swig_order_by, list(...), as.logical(decreasing), check_na_last(na.last), FALSE)
}

check_na_last <- function(na.last) {
  if (!is.logical(na.last) || length(na.last) != 1) refuse(na.last, "na.last", "TRUE, FALSE or NA")
  na.last
}
