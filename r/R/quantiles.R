# Order statistics, read from a sorted copy in the array's own dtype.

# Calls `measure` with the elements that are not missing, in order, and frees them after.
with_sorted <- function(x, measure) {
  with_temporaries(measure(sort(mirrored(stored(x)))))
}

values_at <- function(sorted, ranks) {
  as.double(sorted[ranks, drop = FALSE])
}

quantile.longaxis <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7,
                              ...) {
  # Base R checks probs, and spells the names.
  result <- quantile(numeric(), probs, names = names, ...)
  if (check_whole(type, "type", lowest = 1) > 9) refuse(type, "type", "from 1 to 9")
  if (!check_flag(na.rm, "na.rm") && anyNA(x)) fail("x has NA or NaN, so na.rm must be TRUE")
  known <- !is.na(probs)
  result[known] <- with_sorted(x, function(sorted) {
    quantiles_of(sorted, base::pmin(1, base::pmax(0, probs[known])), type)
  })
  result
}

# The nine definitions of Hyndman and Fan, as ?quantile gives them.
quantiles_of <- function(sorted, probs, type) {
  n <- length(sorted)
  if (n == 0) {
    return(rep(NA_real_, length(probs)))
  }
  shift <- switch(type, 0, 0, -0.5, 0, 0.5, probs, 1 - probs, (probs + 1) / 3, probs / 4 + 3 / 8)
  place <- if (type == 7) 1 + (n - 1) * probs else n * probs + shift
  fuzz <- if (type == 7) 0 else 4 * .Machine$double.eps
  rank <- floor(place + fuzz)
  excess <- ifelse(abs(place - rank) < fuzz, 0, place - rank)
  weight <- switch(min(type, 4),
    excess > 0,
    ((excess > 0) + 1) / 2,
    excess > 0 | rank %% 2 == 1,
    excess
  )
  low <- values_at(sorted, base::pmin(n, base::pmax(1, rank)))
  high <- values_at(sorted, base::pmin(n, base::pmax(1, rank + 1)))
  blended <- (1 - weight) * low + weight * high
  ifelse(weight == 0 | low == high, low, ifelse(weight == 1, high, blended))
}

median.longaxis <- function(x, na.rm = FALSE, ...) {
  if (!check_flag(na.rm, "na.rm") && anyNA(x)) {
    return(read_values(x[0])[NA_integer_])
  }
  with_sorted(x, function(sorted) {
    n <- length(sorted)
    middle <- if (n > 0) unique(c((n + 1) %/% 2, n %/% 2 + 1)) else 0
    if (length(middle) == 2) {
      return(mean(values_at(sorted, middle)))
    }
    read_values(sorted[middle, drop = FALSE])[1]
  })
}

trimmed_mean <- function(x, trim, na.rm) {
  if (!na.rm && anyNA(x)) {
    return(NA_real_)
  }
  with_sorted(x, function(sorted) {
    n <- length(sorted)
    cut <- if (n > 0) min(floor(n * trim), (n - 1) %/% 2) else 0
    mean(part_of(sorted, cut, n - 2 * cut))
  })
}

# Base R's summary of a stand-in has the right names and class, whatever the version.
summary.longaxis <- function(object, ...) {
  missing <- count_missing(object)
  if (r_type_of(object) == "logical") {
    true <- sum(object, na.rm = TRUE)
    counts <- c(length(object) - true - missing, true, missing)
    result <- summary(c(FALSE, TRUE, NA)[counts > 0])
    result[-1] <- in_digits(counts[counts > 0])
    return(result)
  }
  quartiles <- quantile(object, na.rm = TRUE, names = FALSE)
  result <- summary(c(0, if (missing > 0) NA))
  result[] <- c(append(quartiles, mean(object, na.rm = TRUE), 3), if (missing > 0) missing)
  result
}
