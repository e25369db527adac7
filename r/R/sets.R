# unique(), duplicated(), table() and %in%. To base R, NA is one value and NaN another, while to the
# library no NaN equals anything.

unique.longaxis <- function(x, incomparables = FALSE, ...) {
  check_plain_use("unique", x, incomparables, ...)
  like(core("take", mirrored(x), first_positions(x)), x)
}

duplicated.longaxis <- function(x, incomparables = FALSE, ...) {
  check_plain_use("duplicated", x, incomparables, ...)
  mask <- filled(TRUE, "bool", x, length(x))
  core("scatter", mask, first_positions(x), FALSE)
  mask
}

check_plain_use <- function(name, x, incomparables, ...) {
  if (rank_of(x) > 1) fail_unsupported(paste0(name, "() of the rows of a matrix"))
  if (!isFALSE(incomparables) || ...length() > 0) {
    fail_unsupported(paste0(name, "() with other arguments than x"))
  }
}

# Where each distinct element first occurs, in rising order. unique_all would also give an index
# for every element, which may be eight times the size of x.
first_positions <- function(x) {
  x <- flattened(untracked(x))
  with_temporaries({
    values <- core("unique_values", x)
    # Each NaN finds the place of the first, and one that is no NA takes the next.
    firsts <- filled(length(x), "int64", x, length(values) + 1)
    # Of two writes the last stays, so they go from the end.
    backward <- rev(x)
    for_each_block(backward, "unique", function(start, count) {
      block <- part_of(backward, start, count)
      places <- core("add", core("searchsorted", values, block), nan_mask(block))
      core("scatter", firsts, places, positions_in(progression(length(x) - start, count, -1), x))
    })
    core("sort", core("mask_select", firsts, core("less", firsts, length(x))))
  })
}

# `spelled` holds the arguments as they were written, from which a factor takes its name.
tabulated <- function(arguments, spelled) {
  labels <- names(arguments) %||% character(length(arguments))
  is_option <- labels %in% names(formals(base::table))
  is_named_by_symbol <- labels == "" & vapply(spelled, is.name, NA)
  labels[is_named_by_symbol] <- vapply(spelled[is_named_by_symbol], as.character, "")
  if (sum(!is_option) == 1 && all(labels[is_option] %in% c("useNA", "dnn"))) {
    subject <- list(x = arguments[!is_option][[1]], name = labels[!is_option])
    return(do.call(counted, c(subject, arguments[is_option])))
  }
  values <- lapply(arguments, function(x) if (is_longaxis(x)) read_values(x) else x)
  do.call(masked("table"), stats::setNames(values, labels))
}

# Base R's table of the distinct values has the right levels, and is then given the counts.
counted <- function(x, name, useNA = "no", dnn = name) {
  x <- untracked(x)
  found <- invoke("unique_counts", list(x))
  is_present <- not(missing_mask(like(found[[1]], x)))
  values <- read_values(like(core("mask_select", found[[1]], is_present), x))
  counts <- read_doubles(core("mask_select", found[[2]], is_present))
  if (is.integer64(values)) values <- factor(as.character(values), as.character(values))
  nans <- if (sum(counts) < length(x)) count_nan(x) else 0
  absent <- c(nans, length(x) - sum(counts) - nans)
  stand_ins <- values[seq_len(length(values) + sum(absent > 0))]
  if (nans > 0) stand_ins[[length(values) + 1]] <- NaN
  result <- base::table(stand_ins, useNA = useNA, dnn = dnn)
  # Doubles that print alike share a level.
  levels <- factor(match(as.character(stand_ins), names(result)), seq_along(result))
  result[] <- integer_if_fits(vapply(split(c(counts, absent[absent > 0]), levels), sum, 0))
  result
}

membership <- function(x, table) {
  model <- if (is_longaxis(x)) x else table
  x <- moved_beside(as_operand(x, "x"), model)
  table <- moved_beside(as_operand(table %||% logical(), "table"), model)
  if (may_round_integers(list(x, table))) {
    # Only a double past 2^53 can be taken for an integer that it is not.
    sides <- if (is_wide(dtype_of(x))) list(x, table) else list(table, x)
    if (any(abs(sides[[2]]) >= exact_limit, na.rm = TRUE)) check_exact(sides[[1]])
  }
  missing <- count_missing(table)
  nans <- if (missing > 0) count_nan(table) else 0
  if (is_coded(table)) table <- table[!is.na(table)]
  found <- mirrored(core("isin", mirrored(x), table))
  if (is_coded(x) || (missing > 0 && anyNA(x))) {
    for_each_block(x, "%in%", function(starts, counts) {
      block <- part_of(x, starts, counts)
      part <- part_of(found, starts, counts)
      matches <- core("where", nan_mask(block), nans > 0, nans < missing)
      core("where", missing_mask(block), matches, part, out = part)
    })
  }
  flattened(found)
}
