# unique(), duplicated(), table() and %in%. See also src/sets.cpp.

unique.longaxis <- method_of(function(x, incomparables = FALSE, ...) {
  if (!is_plain_use(x, incomparables, ...)) {
    return(in_base_r("unique", x, incomparables, ...))
  }
  core_like("take", mirrored(x), native(R_swig_first_positions, x))
})

duplicated.longaxis <- method_of(function(x, incomparables = FALSE, ...) {
  if (!is_plain_use(x, incomparables, ...)) {
    return(in_base_r("duplicated", x, incomparables, ...))
  }
  mask <- filled(TRUE, "bool", x, length(x))
  core("scatter", mask, native(R_swig_first_positions, x), FALSE)
  mask
})

# factor() passes nmax, which is only a hint.
is_plain_use <- function(x, incomparables, nmax = NA, ...) {
  rank_of(x) < 2 && isFALSE(incomparables) && ...length() == 0
}

# `spelled` holds the arguments as they were written, from which a factor takes its name.
tabulated <- function(arguments, spelled) {
  labels <- names(arguments) %||% character(length(arguments))
  is_option <- labels %in% names(formals(base::table))
  is_named_by_symbol <- labels == "" & vapply(spelled, is.name, NA) &
    !isTRUE(arguments$deparse.level == 0)
  labels[is_named_by_symbol] <- vapply(spelled[is_named_by_symbol], as.character, "")
  if (sum(!is_option) == 1 && is_array(arguments[!is_option][[1]]) &&
    all(labels[is_option] %in% c("useNA", "dnn"))) {
    subject <- list(x = arguments[!is_option][[1]], name = labels[!is_option])
    return(do.call(counted, c(subject, arguments[is_option])))
  }
  do.call(masked("table"), stats::setNames(lx_no_grad(lapply(arguments, plain)), labels))
}

# Base R's table of the distinct values has the right levels, and is then given the counts.
counted <- function(x, name, useNA = "no", dnn = name) {
  x <- untracked(x)
  found <- core_all("unique_counts", x)
  distinct <- typed(found[[1]], type_of(x))
  is_present <- not(missing_mask(distinct))
  values <- export_values(core_like("mask_select", distinct, is_present), bytes = 64)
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
  native(R_swig_membership, x, table %||% logical())
}
