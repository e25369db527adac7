# apply() with a summary that the library has. Any other function is left to base R.

# NULL if it is not such a call.
applied <- function(x, margin, summary, options) {
  name <- summary_name(summary)
  if (is.character(margin)) margin <- match(margin, names(dimnames(x)))
  axes <- seq_len(rank_of(x))
  if (is.null(name) || length(x) == 0 || is_recorded(x) || !is_margin(margin, axes)) {
    return(NULL)
  }
  options <- summary_options(name, lapply(options, plain))
  inner <- axes[-margin]
  if (is.null(options) || (name == "var" && length(inner) == 2)) {
    return(NULL)
  }
  # A line's axes are reversed, so that the library's flat order within it is R's.
  lines <- permuted(untracked(x), c(rev(inner), margin))
  if (r_type_of(x) == "integer64") {
    check_exact(x)
    lines <- lazy_doubles(lines)
  }
  values <- do.call(line_summaries[[name]], c(list(lines, seq_along(inner)), options))
  if (!is.null(values)) on_margin(values, x, margin)
}

summary_name <- function(summary) {
  for (name in names(line_summaries)) {
    homes <- list(topenv(), asNamespace("stats"))
    candidates <- lapply(homes, function(home) get0(name, home, mode = "function"))
    if (any(vapply(candidates, identical, NA, summary))) {
      return(name)
    }
  }
}

is_margin <- function(margin, axes) {
  is_plain_number(margin) && length(margin) %in% seq_len(length(axes) - 1) &&
    all(margin %in% axes) && !anyDuplicated(margin)
}

# NULL if there is one that the summary does not have here.
summary_options <- function(name, options) {
  given <- names(options) %||% character(length(options))
  if (name == "quantile" && !any(given == "probs")) given[match("", given, 0)] <- "probs"
  flags <- options[given == "na.rm" | given == "names"]
  is_flag <- function(value) isTRUE(value) || isFALSE(value)
  known <- names(formals(line_summaries[[name]]))[-(1:2)]
  if (all(given %in% known, vapply(flags, is_flag, NA))) stats::setNames(options, given)
}

# `values` is a vector, or has a column for each line.
on_margin <- function(values, x, margin) {
  labels <- dimnames(x)[margin]
  if (is.matrix(values) && nrow(values) > 1) {
    first <- list(rownames(values))
    own <- dimnames(x)[-margin][1]
    keeps_name <- any(nzchar(names(own))) && length(own[[1]]) == length(first[[1]])
    if (keeps_name) names(first) <- names(own)
    labels <- c(first, labels %||% vector("list", length(margin)))
    is_labelled <- any(lengths(labels) > 0) || !is.null(names(labels))
    array(values, c(nrow(values), dim(x)[margin]), if (is_labelled) labels)
  } else if (length(margin) > 1) {
    array(values, dim(x)[margin], labels)
  } else {
    stats::setNames(as.vector(values), labels[[1]])
  }
}

# ---- Each takes the lines and the axes that they lie along, and gives NULL to decline ----

line_sums <- function(x, axes, na.rm = FALSE) {
  sums <- reduce_lines(x, "sum", axes, na.rm)
  if (is.integer64(sums)) sums <- exact_doubles(sums)
  if (r_type_of(x) == "double") sums else integers_if_they_fit(sums)
}

integers_if_they_fit <- function(values) {
  if (all(abs(values) <= .Machine$integer.max, na.rm = TRUE)) storage.mode(values) <- "integer"
  values
}

line_reduction <- function(kernel) {
  force(kernel)
  function(x, axes, na.rm = FALSE) reduce_lines(x, kernel, axes, na.rm)
}

line_extremes <- function(kernel) {
  force(kernel)
  function(x, axes, na.rm = FALSE) {
    values <- read_values(core_like(kernel, x, axes - 1, skip = skipped(x, na.rm)))
    if (is.logical(values)) values <- as.integer(values)
    if (!na.rm && is_coded(x)) values[lines_have_missing(x, axes)] <- NA
    # Base R gives the infinity, and its warning.
    if (na.rm && anyNA(values)) values[is.na(values)] <- get(kernel)(numeric())
    values
  }
}

line_ranges <- function(x, axes, na.rm = FALSE) {
  rbind(line_extremes("min")(x, axes, na.rm), line_extremes("max")(x, axes, na.rm))
}

# Base R makes a list if a line has only NA.
line_positions <- function(kernel) {
  force(kernel)
  function(x, axes) {
    positions <- read_doubles(core(kernel, x, axes - 1, skip = missing_value(x))) + 1
    if (all(positions > 0)) integer_if_fits(positions)
  }
}

line_truths <- function(kernel) {
  force(kernel)
  function(x, axes, na.rm = FALSE) {
    if (r_type_of(x) == "double") {
      return(NULL)
    }
    values <- read_values(core(kernel, x, axes - 1, skip = missing_value(x)))
    is_undecided <- values == (kernel == "all")
    if (!na.rm && is_coded(x)) values[is_undecided & lines_have_missing(x, axes)] <- NA
    values
  }
}

# How many elements of each line count, which is 0 if it has an NA that is to spread.
usable_counts <- function(x, axes, na.rm) {
  size <- prod(shape_of(x)[axes])
  if (is.null(missing_value(x))) {
    return(rep(size, length(x) / size))
  }
  counts <- size - read_doubles(core("sum", missing_mask(core_like("lazy", x)), axes - 1))
  if (na.rm) counts else counts * (counts == size)
}

line_variances <- function(x, axes, na.rm = FALSE) {
  numbers <- if (is_float(dtype_of(x))) lazy_doubles(x) else x
  values <- read_doubles(core("var", numbers, axes - 1, correction = 1, skip = skipped(x, na.rm)))
  if (anyNA(values) || (is_coded(x) && !na.rm)) values[usable_counts(x, axes, na.rm) < 2] <- NA
  values
}

line_medians <- function(x, axes, na.rm = FALSE) {
  counts <- usable_counts(x, axes, na.rm)
  values <- c(interpolated(x, axes, 0.5, counts))
  if (all(counts == 0 | counts %% 2 == 1)) as.vector(values, r_type_of(x)) else values
}

line_quantiles <- function(x, axes, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE,
                           type = 7) {
  if (!isTRUE(type == 7) || length(probs) == 0 || anyNA(probs)) {
    return(NULL)
  }
  labels <- names(quantile(numeric(), probs, names = names))
  counts <- usable_counts(x, axes, na.rm)
  if (!na.rm && any(counts == 0)) quantile(NA_real_) # which is base R's error
  `rownames<-`(interpolated(x, axes, base::pmin(1, base::pmax(0, probs)), counts), labels)
}

# With a row for each fraction. The library would round those of narrow floats to float32.
interpolated <- function(x, axes, fractions, counts) {
  skip <- if (any(counts < prod(shape_of(x)[axes])) || is_coded(x)) NA
  by_method <- function(method) {
    values <- lx_quantile(x, array(fractions), axes, method, skip = skip)
    matrix(read_doubles(values), length(fractions))
  }
  if (is_float(dtype_of(x)) && dtype_of(x) != "float64") {
    low <- by_method("lower")
    high <- by_method("higher")
    weight <- base::outer(fractions, counts - 1) %% 1
    values <- base::ifelse(low == high, low, (1 - weight) * low + weight * high)
  } else {
    values <- by_method("linear")
  }
  values[, counts == 0] <- NA
  values
}

line_summaries <- list(
  sum = line_sums,
  mean = line_reduction("mean"),
  prod = line_reduction("prod"),
  min = line_extremes("min"),
  max = line_extremes("max"),
  range = line_ranges,
  which.min = line_positions("argmin"),
  which.max = line_positions("argmax"),
  any = line_truths("any"),
  all = line_truths("all"),
  anyNA = function(x, axes) lines_have_missing(x, axes),
  var = line_variances,
  sd = function(x, axes, na.rm = FALSE) sqrt(line_variances(x, axes, na.rm)),
  median = line_medians,
  quantile = line_quantiles
)
