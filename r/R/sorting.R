# sort(), order() and rank(). The work of the first two is in src/sorting.cpp.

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

ranks <- function(x, na.last = TRUE,
                  ties.method = c("average", "first", "last", "random", "max", "min")) {
  ties.method <- match.arg(ties.method)
  if (ties.method == "random") {
    return(base::rank(for_base_r(x), na.last, ties.method))
  }
  values <- labelled(flattened(untracked(x)), list(names(x)))
  if (!identical(na.last, "keep") && is.na(check_na_last(na.last))) {
    values <- borrowed(values[not(missing_mask(values)), drop = FALSE])
  }
  type <- rank_type(ties.method, length(values))
  in_order <- if (ties.method == "last") function(x) core_like("flip", x) else identity
  method <- switch(ties.method, first = , last = "ordinal", ties.method)
  result <- in_order(core(
    "rank", in_order(values), 0, operator_word(declared_rank, "method", method),
    skip = code_of(values), dtype = type$dtype
  ))
  labelled_like(with_missing_ranked(typed(result, type), values, na.last), values)
}

# The library gives the missing elements NaN or 0. Base R ranks them in the order that they come.
with_missing_ranked <- function(ranks, x, na.last) {
  count <- count_missing(x)
  if (count == 0) {
    return(ranks)
  }
  absent <- missing_mask(core_like("lazy", x))
  if (is.character(na.last)) {
    if (!is_float(dtype_of(ranks))) {
      return(typed(ranks, replace(type_of(ranks), "na_code", 0)))
    }
    core("mask_assign", ranks, absent, NA_real_)
    return(ranks)
  }
  if (!na.last) core("add", ranks, count, ranks)
  first <- if (na.last) length(x) - count + 1 else 1
  places <- core("arange", first, first + count, 1, dtype_of(ranks), c_device_of(x))
  core("mask_assign", ranks, absent, places)
  ranks
}

rank_type <- function(ties.method, count) {
  if (ties.method == "average") {
    element_type("float64")
  } else if (count > .Machine$integer.max) {
    index_type()
  } else {
    element_type("int32")
  }
}
