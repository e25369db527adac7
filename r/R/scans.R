# cumsum(), cumprod(), cummax() and cummin(). From the first NA on, each gives NA.

running_totals <- function(x) {
  type <- total_type(x)
  totals <- core("cumsum", mirrored(x), dtype = c_dtype(type$dtype), skip = attr(x, "na_code"))
  check_running_totals(x, totals)
  if (is_coded(x) && anyNA(x)) {
    type$na_code <- spare_value(type$dtype)
    first <- read_as(core("argmax", mirrored(missing_mask(x))), "float64")
    fill_in(totals, type$na_code, c_subscripts(first, length(x) - first))
  }
  typed(totals, type)
}

check_running_totals <- function(x, totals) {
  if (may_overflow_sum(x)) {
    with_temporaries(check_totals(totals, "cumsum", core(
      "cumsum", mirrored(x),
      dtype = c_dtype("float64"), skip = attr(x, "na_code")
    )))
  }
}

running_products <- function(x) {
  if (is_coded(x)) x <- converted(x, element_type("float64"), "x")
  core("cumprod", mirrored(x), dtype = c_dtype("float64"))
}

# Base R scans each block, starting from where the one before it ended.
running_extremes <- function(x, name) {
  warn_if_recorded(x, paste0(name, "()"))
  type <- type_of(x)
  if (type$r_type == "logical") type$r_type <- "integer"
  result <- typed(flattened(copied(untracked(x))), type)
  latest <- NULL
  for_each_block(result, name, function(start, count) {
    block <- part_of(result, start, count)
    values <- read_values(block)
    values <- match.fun(name)(c(latest %||% values[1], values))[-1]
    latest <<- values[count]
    fill_in(block, as_elements_of(result, values, "x"))
  })
  result
}
