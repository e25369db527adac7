# Order statistics. The library selects the elements, and R's definitions combine them.

# Of the `count` elements that are not missing, those that a sort would put at some ranks.
ranked <- function(x, ranks, count) {
  fractions <- array((ranks - 1) / max(1, count - 1))
  skip <- if (is_coded(x) || count < length(x)) NA
  typed(lx_quantile(x, fractions, method = "nearest", skip = skip), type_of(x))
}

as_numbers <- function(x) {
  if (is_recorded(x)) x else read_values(x, "double")
}

quantile.longaxis <- method_of(function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE,
                                        type = 7, ...) {
  probs <- plain(probs)
  # Base R checks probs, and spells the names.
  result <- quantile(numeric(), probs, names = names, ...)
  if (check_whole(type, "type", lowest = 1) > 9) refuse(type, "type", "from 1 to 9")
  if (!check_flag(na.rm, "na.rm") && anyNA(x)) fail("x has NA or NaN, so na.rm must be TRUE")
  probs <- base::pmin(1, base::pmax(0, probs))
  if (is_recorded(x)) {
    if (anyNA(probs)) fail("probs has NA, which a tracked array does not allow")
    return(quantiles_of(x, probs, type))
  }
  result[!is.na(probs)] <- quantiles_of(x, probs[!is.na(probs)], type)
  result
})

# The nine definitions of Hyndman and Fan, as ?quantile gives them.
quantiles_of <- function(x, probs, type) {
  n <- length(x) - count_missing(x)
  if (n == 0 || length(probs) == 0) {
    return(rep(NA_real_, length(probs)))
  }
  shift <- switch(type, 0, 0, -0.5, 0, 0.5, probs, 1 - probs, (probs + 1) / 3, probs / 4 + 3 / 8)
  place <- if (type == 7) 1 + (n - 1) * probs else n * probs + shift
  fuzz <- if (type == 7) 0 else 4 * .Machine$double.eps
  rank <- floor(place + fuzz)
  excess <- base::ifelse(abs(place - rank) < fuzz, 0, place - rank)
  weight <- switch(min(type, 4),
    excess > 0,
    ((excess > 0) + 1) / 2,
    excess > 0 | rank %% 2 == 1,
    excess
  )
  ranks <- c(rank + (weight == 1), rank + (weight > 0))
  ends <- as_numbers(ranked(x, base::pmin(n, base::pmax(1, ranks)), n))
  low <- ends[seq_along(probs), drop = FALSE]
  high <- ends[-seq_along(probs), drop = FALSE]
  blended <- (1 - weight) * low + weight * high
  if (is_recorded(x)) blended else base::ifelse(low == high, low, blended)
}

median.longaxis <- method_of(function(x, na.rm = FALSE, ...) {
  n <- length(x) - count_missing(x)
  if (is_recorded(x)) {
    return(core("median", x, skip = skipped(x, check_flag(na.rm, "na.rm"))))
  }
  if (n == 0 || (!check_flag(na.rm, "na.rm") && n < length(x))) {
    return(read_values(x[0])[NA_integer_])
  }
  if (n %% 2 == 1) {
    return(read_values(ranked(x, (n + 1) / 2, n)))
  }
  mean(as_numbers(ranked(x, n / 2 + 0:1, n)))
})

trimmed_mean <- function(x, trim, na.rm) {
  if (!na.rm && anyNA(x)) {
    return(NA_real_)
  }
  with_temporaries({
    sorted <- native(R_swig_sort_elements, x, FALSE, NA)
    n <- length(sorted)
    cut <- if (n > 0) min(floor(n * trim), (n - 1) %/% 2) else 0
    mean(part_of(sorted, cut, n - 2 * cut))
  })
}

summary.longaxis <- function(object, ...) {
  if (!is_array(object)) {
    return(summary(plain(object), ...))
  }
  object <- untracked(borrowed(object))
  if (rank_of(object) != 2) {
    return(flat_summary(object, ...))
  }
  columns <- lapply(seq_len(ncol(object)), function(j) {
    flattened(part_of(object, c(0, j - 1), c(nrow(object), 1)))
  })
  names(columns) <- names(as.data.frame(labelled_part(object, 0, c(0, ncol(object)))))
  summary(structure(columns, class = "data.frame"), ...)
}

# Base R's summary of a stand-in has the right names and class, whatever the version.
flat_summary <- function(object, ..., digits = NULL, quantile.type = 7) {
  missing <- count_missing(object)
  if (r_type_of(object) == "logical") {
    true <- sum(object, na.rm = TRUE)
    counts <- c(length(object) - true - missing, true, missing)
    result <- summary(c(FALSE, TRUE, NA)[counts > 0])
    result[-1] <- in_digits(counts[counts > 0])
    return(result)
  }
  quartiles <- quantile(object, na.rm = TRUE, names = FALSE, type = quantile.type)
  statistics <- append(quartiles, mean(object, na.rm = TRUE), 3)
  if (!is.null(digits)) statistics <- signif(statistics, digits)
  result <- summary(c(0, if (missing > 0) NA))
  result[] <- c(statistics, if (missing > 0) missing)
  result
}
