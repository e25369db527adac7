# hist(). Base R chooses the breaks from the range of the data, and the library counts.

hist.longaxis <- function(x, breaks = "Sturges", freq = NULL, probability = !freq,
                          include.lowest = TRUE, right = TRUE, fuzz = 1e-7, ..., plot = TRUE,
                          nclass = NULL, warn.unused = TRUE) {
  name <- deparse1(substitute(x), collapse = "\n")
  if (missing(breaks) && length(nclass) == 1) breaks <- nclass
  x <- untracked(as_operand(borrowed(x), "x"))
  result <- histogram_of(x, breaks, include.lowest, right, fuzz)
  result$xname <- name
  if (!plot) {
    return(result)
  }
  if (is.null(freq)) {
    freq <- if (missing(probability)) result$equidist else !probability
  } else if (any(probability == freq)) {
    fail("'probability' is an alias for '!freq', however they differ.")
  }
  plot(result, freq = freq, ...)
  invisible(result)
}

histogram_of <- function(x, breaks, include.lowest, right, fuzz) {
  if (!is.numeric(x)) fail("'x' must be numeric")
  finite <- finite_part(x)
  missing <- count_missing(finite$values)
  count <- length(x) - missing
  if (is.character(breaks)) {
    breaks <- bin_count(breaks, finite$values, count, diff(as.double(finite$range)))
  } else if (is.function(breaks)) {
    breaks <- breaks(published(x[is.finite(x)]))
  }
  breaks <- plain(breaks)
  if (is.integer64(breaks)) breaks <- exact_doubles(breaks)
  # This also refuses breaks that leave an element out.
  result <- graphics::hist.default(
    finite$range, breaks,
    include.lowest = include.lowest, right = right, fuzz = fuzz, plot = FALSE
  )
  if (count > 0) {
    edges <- bin_edges(as.double(result$breaks), as.double(finite$range), right, fuzz)
    bins <- moved_beside(as_operand(edges, "breaks"), x)
    counts <- read_doubles(core_all("histogram", x, bins)[[1]])
    if (is_coded(x)) {
      bin <- findInterval(as_doubles(lx_na_code(x)), edges, rightmost.closed = TRUE)
      counts <- counts - missing * (seq_along(counts) == bin)
    }
    result$counts <- integer_if_fits(counts)
    result$density <- counts / (count * as.double(diff(result$breaks)))
  }
  result
}

# `values` is x with NaN for its infinities, and `range` is empty if it has no number.
finite_part <- function(x) {
  range <- extremes(x, na.rm = TRUE)
  if (is.integer64(range)) range <- exact_doubles(range)
  if (all(is.finite(range))) list(values = x, range = range) else finite_part(without_infinities(x))
}

without_infinities <- function(x) {
  x <- core_like("lazy", x)
  core("where", core("isinf", x), NaN, x)
}

# As grDevices' nclass.Sturges(), nclass.scott() and nclass.FD() have it.
bin_count <- function(rule, x, count, width) {
  rule <- match.arg(tolower(rule), c("sturges", "fd", "freedman-diaconis", "scott"))
  if (rule == "sturges" || count == 0) {
    return(ceiling(log2(count) + 1))
  }
  spread <- 0
  for (tail in if (rule != "scott") 2^-(2:9)) {
    if (spread == 0) spread <- rounded_spread(x, count, tail)
  }
  if (spread == 0) spread <- 3.5 * sqrt(flat_variance(x, na.rm = TRUE))
  if (spread > 0) max(1, ceiling(width / spread * count^(1 / 3))) else 1
}

# The distance between two quantiles of the elements, rounded to 5 digits, over the share between.
rounded_spread <- function(x, count, tail) {
  place <- 1 + (count - 1) * c(tail, 1 - tail)
  ends <- signif(read_doubles(ranked(x, c(floor(place), ceiling(place)), count)), 5)
  diff(ends[1:2] + place %% 1 * (ends[3:4] - ends[1:2])) / (1 - 2 * tail)
}

# Base R moves each break a little, so that rounding does not decide the bin of an element on it.
# The library's bins are closed on the left, and R's by default on the right.
bin_edges <- function(breaks, range, right, fuzz) {
  widths <- diff(breaks)
  scale <- switch(findInterval(length(breaks), c(0, 4, 6)),
    diff(range),
    min(widths[widths > 0]),
    stats::median(widths)
  )
  inner <- breaks[-c(1, length(breaks))] + (if (right) fuzz else -fuzz) * scale
  if (right) inner <- read_doubles(core("nextafter", as_operand(inner, "breaks"), Inf))
  c(min(inner, range), inner, max(inner, range))
}
