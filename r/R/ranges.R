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
  run <- native(R_swig_progression_of, positions, extent)
  if (!is.null(run)) progression(run[[1]], run[[2]], run[[3]])
}

# As an array, counted from 0.
positions_in <- function(run, beside) {
  start <- run$first - 1
  core("arange", start, start + run$count * run$step, run$step, device = c_device_of(beside))
}
