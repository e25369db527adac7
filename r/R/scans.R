# cumprod(), cummax() and cummin(). From the first NA on, each gives NA.

running_products <- function(x) {
  if (is_coded(x)) x <- converted(x, element_type("float64"), "x")
  core("cumprod", mirrored(x), dtype = "float64")
}

running_extremes <- function(x, name) {
  type <- type_of(x)
  if (type$r_type == "logical") type$r_type <- "integer"
  if (type$dtype == "bool") type$dtype <- "int8"
  result <- typed(core(name, mirrored(x), dtype = type$dtype), type)
  if (is_coded(x) && has_missing(x)) {
    first <- read_doubles(core("argmax", missing_mask(core_like("lazy", mirrored(x)))))
    fill_in(part_of(result, first, length(x) - first), code_of(x))
  }
  result
}
