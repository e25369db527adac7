# Turns the arguments of an lx_* function into the library's, by their types in the operator table.
# Those that name positions are left for positions.R.

c_argument <- function(value, place, operator, subject) {
  name <- names(operator$types)[[place]]
  switch(operator$types[[place]],
    model = ,
    array = array_argument(value, name, subject),
    operand = operand_argument(value, name, subject),
    bool = check_flag(value, name),
    target = check_array(value, name),
    arrays = arrays_argument(value, name, operator),
    index_arrays = index_arrays_argument(value, name, subject),
    integers = integers_argument(value, name, subject, name != "x"),
    elements = elements_argument(value, name, subject),
    shape = (if (operator$mirrored) rev else identity)(check_per_axis(value, name)),
    counts = check_per_axis(value, name),
    axis = c_axes(check_whole(value, name, lowest = 1), operator),
    axes = c_axes(check_per_axis(value, name, lowest = 1), operator),
    order = abs(c_order(value, name) - operator$mirrored),
    scalar = check_scalar(value, name),
    seed = check_scalar(value %||% drawn_seed(), name),
    ranking_skip = ,
    skip = ,
    fill = code_for_na(value, name, subject),
    count = check_whole(value, name),
    choice = c_choice(value, name, operator$choices[[name]]),
    dtype = check_dtype(value, name),
    device = c_device(value, name),
    value %||% refuse(value, name, "given")
  )
}

c_axes <- function(axes, operator) {
  if (operator$mirrored) -axes else axes - 1
}

code_for_na <- function(value, name, subject) {
  if (is.null(value) && name == "skip") {
    return(missing_value(subject))
  }
  value <- check_scalar(value, name)
  if (is.na(value)) code_of(subject) %||% value else value
}

# From R's generator, so that set.seed() decides it.
drawn_seed <- function() {
  sum(floor(stats::runif(2) * 2^26) * c(2^26, 1))
}

array_argument <- function(value, name, subject = NULL) {
  if (is_array(value)) {
    return(value)
  }
  x <- borrowed(as_operand(value, name))
  if (is.null(subject)) x else moved_beside(x, subject)
}

arrays_argument <- function(value, name, operator) {
  if (is_longaxis(value) && any(operator$results == "arrays")) value <- list(value)
  if (!is.list(value)) refuse(value, name, "a list of arrays")
  arrays <- lapply(unname(value), array_argument, paste("an element of", name))
  if (length(unique(lapply(arrays, function(x) if (is_coded(x)) type_of(x)[1:3]))) > 1) {
    fail("the elements of ", name, " differ in how they mark NA; see as_longaxis()")
  }
  arrays
}

index_arrays_argument <- function(value, name, subject) {
  if (!is.list(value)) refuse(value, name, "a list of positions")
  lapply(unname(value), c_indices, paste("an element of", name), subject)
}

operand_argument <- function(value, name, subject) {
  if (is_scalar(value)) check_scalar(value, name) else array_argument(value, name, subject)
}

integers_argument <- function(value, name, subject, may_be_number) {
  if (is_plain_number(value) && is.double(value) && !(may_be_number && is_scalar(value))) {
    value <- converted(value, element_type("int64", if (!is.integer64(value)) "double"), name)
    return(if (is.null(subject)) value else moved_beside(value, subject))
  }
  (if (may_be_number) operand_argument else array_argument)(value, name, subject)
}

# The subject is where an NA gets its code, and where a number may not be taken for that.
elements_argument <- function(value, name, subject) {
  if (is_array(value) && !is_coded(value) && !is_coded(subject)) {
    return(value)
  }
  elements <- as_elements_of(subject, value, name)
  if (is_scalar(value)) reshaped(elements, numeric()) else elements
}
