# Turns the arguments of an lx_* function into the library's, by their types in the operator table.

# First, R's vectors become arrays, and the arguments whose defaults are R's business get them.
with_arrays <- function(operator, given) {
  for (name in names(given)) {
    value <- given[[name]]
    if (is.null(value) && name %in% operator$nullable) next
    given[[name]] <- switch(operator$types[[name]],
      target = check_array(value, name),
      model = ,
      array = array_argument(value, name, subject_of(given)),
      arrays = arrays_argument(value, name, operator),
      index_arrays = index_arrays_argument(value, name, subject_of(given)),
      operand = operand_argument(value, name, subject_of(given)),
      integers = integers_argument(value, name, subject_of(given), name != "x"),
      elements = elements_argument(value, name, subject_of(given)),
      choice = c_choice(value, name, operator$choices[[name]]),
      value %||% refuse(value, name, "given")
    )
  }
  if ("seed" %in% names(given)) given$seed <- given[["seed"]] %||% drawn_seed()
  for (name in c("skip", if (operator$moves_elements) "fill_value")) {
    value <- given[[name]]
    if (is_scalar(value) && is.na(value)) {
      given[[name]] <- attr(subject_of(given), "na_code") %||% if (name == "skip") NaN else value
    }
  }
  check_codes(operator, given)
  given
}

# To the library a missing-value code is a number, which it may move or skip but not compute with.
check_codes <- function(operator, given) {
  moves <- operator$moves_elements && is.null(given[["dtype"]]) && !grepl("_add", operator$name)
  for (i in seq_along(given)) {
    type <- operator$types[[i]]
    is_input <- type %in% c("array", "operand", "integers", "elements") ||
      (i == 1 && type == "target")
    arrays <- if (type == "arrays") given[[i]] else if (is_input) given[i]
    if (!any(vapply(arrays, is_coded, NA))) next
    if (i == 1 && skips_code(given)) next
    if (moves && (i == 1 || type == "elements")) next
    fail(
      operator$name, ": ", names(given)[[i]], " has a missing-value code, which would count as a ",
      "number; ", if (i == 1 && "skip" %in% names(given)) "pass skip = NA" else "see ?lx_na_code"
    )
  }
  check_code_of_out(operator, given)
}

skips_code <- function(given) {
  skip <- given[["skip"]]
  !is.null(skip) && isTRUE(skip == attr(subject_of(given), "na_code"))
}

# A result that keeps the code would lose its NA in an array that has another, or none.
check_code_of_out <- function(operator, given) {
  name <- out_names(operator)[1]
  out <- given[[name]]
  if (is.null(out) || operator$results[[1]] != "array") {
    return()
  }
  code <- result_type(dtype_of(out), "array", operator, given)$na_code
  if (!is.null(code) && !isTRUE(attr(out, "na_code") == code)) {
    fail(operator$name, ": ", name, " must have the result's missing-value code, which is ", code)
  }
}

# From R's generator, so that set.seed() decides it.
drawn_seed <- function() {
  sum(floor(stats::runif(2) * 2^26) * c(2^26, 1))
}

array_argument <- function(value, name, subject = NULL) {
  if (is_longaxis(value)) {
    return(value)
  }
  x <- from_vector(value, element_type(natural_dtype(value, name)), name)
  if (is.null(subject)) x else moved_beside(x, subject)
}

arrays_argument <- function(value, name, operator) {
  if (is_longaxis(value) && "arrays" %in% operator$results) value <- list(value)
  if (!is.list(value)) refuse(value, name, "a list of arrays")
  arrays <- lapply(unname(value), array_argument, paste("an element of", name))
  if (length(unique(lapply(arrays, function(x) if (is_coded(x)) type_of(x)))) > 1) {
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
    r_type <- if (!is.integer64(value)) "double"
    value <- from_vector(value, element_type("int64", r_type), name)
    return(if (is.null(subject)) value else moved_beside(value, subject))
  }
  (if (may_be_number) operand_argument else array_argument)(value, name, subject)
}

# The subject is where an NA gets its code.
elements_argument <- function(value, name, subject) {
  if (is_longaxis(value) && !is_coded(value)) {
    return(value)
  }
  elements <- as_elements_of(subject, value, name)
  if (is_scalar(value)) reshaped(elements, numeric()) else elements
}

library_arguments <- function(operator, given) {
  given <- aligned(operator, given)
  call <- list(given = given, subject = subject_of(given), mirrored = operator$mirrored)
  arguments <- given
  for (name in names(Filter(Negate(is.null), given))) {
    type <- operator$types[[name]]
    if (name == "out" && operator$results[[1]] == "coordinates") type <- "coordinates"
    arguments[[name]] <- library_argument(given[[name]], type, name, call)
  }
  arguments
}

library_argument <- function(value, type, name, call) {
  seen <- function(x) if (call$mirrored && is_longaxis(x)) mirrored(x) else x
  switch(type,
    target = ,
    model = ,
    array = ,
    elements = ,
    integers = ,
    operand = seen(value),
    arrays = lapply(value, seen),
    choice = ,
    index_arrays = value,
    coordinates = mirrored_as(value, type),
    indices = seen(c_indices(value, name, call$subject)),
    positions = seen(c_positions(value, name, call)),
    subscripts = c_subscript_list(value, name, call),
    shape = (if (call$mirrored) rev else identity)(check_per_axis(value, name)),
    counts = check_per_axis(value, name),
    axis = c_axes(check_whole(value, name, lowest = 1), call),
    axes = c_axes(check_per_axis(value, name, lowest = 1), call),
    order = abs(c_order(value, name) - call$mirrored),
    scalar = check_scalar(value, name),
    count = check_whole(value, name),
    bool = check_flag(value, name),
    dtype = c_dtype(value, name),
    device = c_device(value, name)
  )
}

c_axes <- function(axes, call) {
  if (call$mirrored) -axes else axes - 1
}
