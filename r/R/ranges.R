# Evenly spaced positions, held as three numbers however many there are.

lx_range <- function(from = NULL, to = NULL, by = 1) {
  bound <- function(value, name) if (!is.null(value)) check_whole(value, name, lowest = 1)
  by <- check_whole(by, "by")
  if (by == 0) refuse(by, "by", "positive or negative")
  structure(list(from = bound(from, "from"), to = bound(to, "to"), by = by), class = "lx_range")
}

print.lx_range <- function(x, ...) {
  given <- unlist(x)
  cat("lx_range(", toString(paste(names(given), "=", in_digits(given))), ")\n", sep = "")
  invisible(x)
}

progression <- function(first, count, step = 1) {
  list(first = first, count = count, step = if (count > 1) step else 1)
}

ends_of <- function(run) {
  if (run$count > 0) run$first + c(0, (run$count - 1) * run$step) else numeric()
}

# NULL unless `positions` is an lx_range or a vector of whole numbers with one step.
as_progression <- function(positions, extent) {
  if (inherits(positions, "lx_range")) {
    ends <- if (positions$by > 0) c(1, extent) else c(extent, 1)
    first <- positions$from %||% ends[[1]]
    count <- ((positions$to %||% ends[[2]]) - first) %/% positions$by + 1
    return(progression(first, max(0, count), positions$by))
  }
  if (is.integer64(positions) && length(positions) == 1) positions <- as_doubles(positions)
  if (is_plain_number(positions) && !is.object(positions)) spacing_of(positions)
}

spacing_of <- function(numbers) {
  count <- length(numbers)
  if (count == 0) {
    return(progression(1, 0))
  }
  first <- as.double(numbers[[1]])
  step <- if (count > 1) numbers[[2]] - first else 1
  if (!all(is_whole(c(first, step, numbers[[count]]))) || step == 0) {
    return(NULL)
  }
  if (is_colon_range(numbers) || native(R_swig_has_step, numbers, first, step)) {
    progression(first, count, step)
  }
}

# R has no call that tells a:b from another lazy vector, but serializes it as its three numbers.
is_colon_range <- function(numbers) {
  if (!native(R_swig_is_lazy, numbers)) {
    return(FALSE)
  }
  colon <- numbers[[1]]:numbers[[length(numbers)]]
  if (is.double(numbers)) colon <- as.double(colon)
  identical(serialize(numbers, NULL, version = 3), serialize(colon, NULL, version = 3))
}

# As an array, counted from 0.
positions_in <- function(run, beside) {
  start <- run$first - 1
  core("arange", start, start + run$count * run$step, run$step, device = c_device_of(beside))
}
