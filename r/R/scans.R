# cumprod(), cummax() and cummin(). From the first NA on, each gives NA.

running_products <- function(x) {
  if (is_coded(x)) x <- converted(x, element_type("float64"), "x")
  core("cumprod", mirrored(x), dtype = "float64")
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
    fill_in(block, converted(values, replace(type, "code_is_given", TRUE), "x"))
  })
  result
}
