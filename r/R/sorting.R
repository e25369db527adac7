# sort() and order(). The library sorts NaN as the largest value and a code as a number, so the
# missing elements end up side by side, and are then moved to where R wants them.

sort.longaxis <- function(x, decreasing = FALSE, na.last = NA, index.return = FALSE, ...) {
  if (check_flag(index.return, "index.return")) {
    fail("sort() of an array has no index.return; use order()", status = "unsupported")
  }
  arranged(x, "sort", check_flag(decreasing, "decreasing"), check_na_last(na.last))
}

# Every method gives the same order.
ordering <- function(..., na.last = TRUE, decreasing = FALSE, method = NULL) {
  keys <- lapply(list(...), as_operand, "a key")
  if (length(unique(vapply(keys, length, 0))) > 1) fail("the keys differ in length")
  na.last <- check_na_last(na.last)
  if (!length(decreasing) %in% c(1, length(keys))) refuse(decreasing, "decreasing", "one per key")
  decreasing <- rep_len(vapply(decreasing, check_flag, NA, "decreasing"), length(keys))
  with_temporaries({
    positions <- NULL
    # The sorts are stable, so the key that counts most goes last.
    for (i in rev(seq_along(keys))) {
      key <- keys[[i]]
      if (!is.null(positions)) key <- like(core("take", mirrored(key), positions), key)
      step <- arranged(key, "argsort", decreasing[[i]], na.last)
      positions <- if (is.null(positions)) step else core("take", positions, step)
    }
    typed(core("add", positions, 1, out = positions), index_type())
  })
}

check_na_last <- function(na.last) {
  if (!is.logical(na.last) || length(na.last) != 1) refuse(na.last, "na.last", "TRUE, FALSE or NA")
  na.last
}

arranged <- function(x, kernel, decreasing, na.last) {
  sorted <- core(kernel, mirrored(x), axis = NULL, descending = decreasing)
  missing <- count_missing(x)
  before <- if (missing > 0) count_before_missing(x, decreasing, missing) else 0
  starts <- c(before = 0, missing = before, after = before + missing)
  counts <- c(before = before, missing = missing, after = length(x) - before - missing)
  wanted <- c(if (isFALSE(na.last)) "missing", "before", "after", if (isTRUE(na.last)) "missing")
  wanted <- wanted[counts[wanted] > 0]
  in_place <- all(diff(starts[wanted]) == counts[wanted][-length(wanted)])
  result <- if (in_place) {
    part_of(sorted, c(starts[wanted], 0)[[1]], sum(counts[wanted]))
  } else {
    core("concat", unname(Map(part_of, list(sorted), starts[wanted], counts[wanted])))
  }
  if (kernel == "sort") like(result, x) else result
}

count_before_missing <- function(x, decreasing, missing) {
  if (!is_coded(x)) {
    return(if (decreasing) 0 else length(x) - missing)
  }
  code <- filled(attr(x, "na_code"), dtype_of(x), x)
  sum_over_blocks(x, "sort", function(block) {
    count_true(core(if (decreasing) "greater" else "less", block, code))
  })
}
