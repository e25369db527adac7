# Checks of plain arguments. Each gives the value as the native code takes it.

# From here on, a double may be another number rounded.
exact_limit <- 2^53

`%||%` <- function(value, otherwise) {
  if (is.null(value)) otherwise else value
}

is_plain_number <- function(value) {
  is.atomic(value) && is.numeric(value) && !is_array(value)
}

is_scalar <- function(value) {
  !is_array(value) && is.atomic(value) && length(value) == 1 &&
    (is.numeric(value) || is.logical(value)) && is.null(dim(value))
}

is_whole <- function(numbers) {
  !is.na(numbers) & abs(numbers) < exact_limit & numbers == trunc(numbers)
}

as_doubles <- function(numbers) {
  # bit64 warns of numbers past 2^53, which the callers refuse.
  if (is.object(numbers)) suppressWarnings(as.double(numbers)) else as.double(numbers)
}

check_whole <- function(value, name, lowest = -Inf) {
  if (!is.numeric(value) || length(value) != 1) refuse(value, name, "one whole number")
  number <- as_doubles(value)
  if (!is_whole(number)) refuse(value, name, "a whole number below 2^53")
  if (number < lowest) refuse(value, name, paste(lowest, "or more"))
  number + 0 # -0 would cross as a float
}

check_per_axis <- function(value, name, lowest = -Inf) {
  if (!is.numeric(value) || length(value) > 32) refuse(value, name, "up to 32 whole numbers")
  numbers <- as_doubles(value)
  for (i in seq_along(numbers)[!(is_whole(numbers) & numbers >= lowest)]) {
    check_whole(value[i], if (length(value) == 1) name else paste0(name, "[", i, "]"), lowest)
  }
  numbers + 0
}

check_within <- function(positions, extent, name, place) {
  beyond <- positions[abs(positions) > extent]
  if (length(beyond) > 0) {
    fail(
      name, " is out of bounds: it has ", beyond[[1]], ", but ", place, " has ", extent,
      " elements",
      status = "out of range"
    )
  }
}

check_flag <- function(value, name) {
  if (!is.logical(value) || length(value) != 1 || is.na(value)) refuse(value, name, "TRUE or FALSE")
  value[[1]]
}

check_scalar <- function(value, name) {
  if (!is_scalar(value)) refuse(value, name, "one number")
  if (is.na(value) && !is.double(value)) NA_real_ else value
}

check_string <- function(value, name) {
  if (!is.character(value) || length(value) != 1 || is.na(value)) refuse(value, name, "one string")
  value
}

check_strings <- function(value, name) {
  if (!is.character(value) || anyNA(value)) refuse(value, name, "strings, with no NA")
  value
}

check_choice <- function(value, name, choices) {
  if (!is.character(value) || length(value) != 1 || is.na(match(value, choices))) {
    refuse(value, name, paste("one of", toString(dQuote(choices, FALSE))))
  }
  as.vector(value)
}

c_choice <- function(value, name, choices) {
  match(check_choice(value, name, choices), choices) - 1
}

check_classed <- function(x) {
  if (is_longaxis(x)) x else refuse(x, "x", "a longaxis array")
}

check_array <- function(value, name = "x") {
  if (!is_array(value)) refuse(value, name, "a longaxis array")
  value
}

c_order <- function(order, name = "order") {
  c_orders[[check_choice(order, name, names(c_orders))]]
}

device_kinds <- c("cpu", "cuda")

c_device <- function(device, name = "device") {
  if (!grepl("^(cpu|cuda)(:[0-9]{1,9})?$", check_string(device, name))) {
    refuse(device, name, 'like "cpu", "cuda" or "cuda:1"')
  }
  parts <- c(strsplit(device, ":", fixed = TRUE)[[1]], "0")
  `class<-`(c(match(parts[[1]], device_kinds) - 1, as.double(parts[[2]])), "c_device")
}
