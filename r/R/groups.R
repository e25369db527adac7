# rowsum() and rle(), whose results are R's own.

rowsum.longaxis <- function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
  x <- borrowed(x)
  if (!is.numeric(x)) fail("'x' must be numeric")
  if (!is_array(x) || lx_ndim(x) > 2 || length(x) == 0) {
    return(rowsum(for_base_r(x), for_base_r(group), reorder, na.rm))
  }
  if (length(group) != NROW(x)) fail("incorrect length for 'group'")
  if (anyNA(group)) warning("missing values for 'group'", call. = FALSE)
  if (is_array(group)) group <- published(flattened(untracked(borrowed(group))))
  groups <- for_base_r(unique(group))
  if (reorder) groups <- sort(groups, na.last = TRUE, method = "quick")
  sums <- group_sums(as_double_matrix(x, "x"), keys_for(group, groups), length(groups), na.rm)
  sums <- as_result(labelled(sums, list(as.character(groups), colnames(x))))
  if (r_type_of(x) == "integer") integers_if_they_fit(sums) else sums
}

# A function of a start and a count, which gives the places of those rows' groups from 0.
keys_for <- function(group, groups) {
  if (!is_array(group) || sum(is.na(groups)) > 1) {
    keys <- as_operand(match(for_base_r(group), groups) - 1L, "group")
    return(function(start, count) part_of(keys, start, count))
  }
  places <- base::order(groups)
  sorted <- moved_beside(as_operand(as.double(groups[places]), "group"), group)
  places <- moved_beside(as_operand(places - 1L, "group"), group)
  function(start, count) {
    core("take", places, core("searchsorted", sorted, lazy_doubles(part_of(group, start, count))))
  }
}

# A block of rows at a time, since their keys may take more room than the rows do.
group_sums <- function(x, keys_of, groups, na.rm) {
  skip <- if (check_flag(na.rm, "na.rm")) NaN
  op <- operator_word(declared_reduce_by, "op", "sum")
  force(keys_of)
  sums <- filled(0, "float64", x, c(groups, ncol(x)))
  size <- if (is_recorded(x)) nrow(x) else max(block_size(), groups)
  of_block <- function(start) {
    count <- min(size, nrow(x) - start)
    keys <- moved_beside(keys_of(start, count), x)
    rows <- part_of(x, c(start, 0), c(count, ncol(x)))
    core("reduce_by", rows, keys, op, groups, skip = skip)
  }
  if (size >= nrow(x)) {
    return(of_block(0))
  }
  for (start in seq(0, nrow(x) - 1, by = size)) {
    with_temporaries(is.null(core("add", sums, of_block(start), sums)))
  }
  sums
}

run_length_encoding <- function(x) {
  if (rank_of(x) > 1) fail("'x' must be a vector of an atomic type")
  runs <- core_all("run_lengths", flattened(untracked(x)), skip = code_of(x))
  values <- export_values(typed(runs[[1]], type_of(x)))
  lengths <- export_values(runs[[2]], "double")
  if (!is.null(names(x)) && length(x) > 0) {
    ends <- cumsum(lengths)
    names(values) <- names(x)[ends]
    names(lengths) <- c(names(x)[ends[-length(ends)] + 1], "")
  }
  structure(list(lengths = integers_if_they_fit(lengths), values = values), class = "rle")
}
