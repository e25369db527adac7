# Runs the generated lx_* functions. Each passes its arguments, and a declaration with these fields:
#
#   name            the library's name for the operator
#   types           each argument's type in the operator table, or one of
#                     target    an array that is written to
#                     model     an array whose elements are not read
#                     elements  an operand that will be stored among the elements of the input
#                     integers  an array or a number, where R's whole doubles count as integers
#   nullable        the arguments that may be NULL
#   choices         the words that each argument of type "choice" may be
#   results         each result's type in the table, "counts", or "coordinates" with a row per axis
#   mirrored        whether it runs on arrays with their axes reversed. That makes flat order go by
#                   column, and aligns shapes from the first axis.
#   moves_elements  whether results are elements of the input, and so keep its element type
#   gives_scalars   whether a result with no axes becomes an R scalar

run_operator <- function(operator, given) {
  arrays <- with_arrays(operator, given)
  arguments <- library_arguments(operator, arrays)
  results <- withCallingHandlers(
    invoke(operator$name, arguments),
    longaxis_error = function(error) stop(restated(error, operator, subject_of(arrays)))
  )
  kinds <- operator$results
  if (length(kinds) == 0) {
    return(invisible(given[[1]]))
  }
  if (kinds[[1]] == "arrays") {
    return(listed_like(lapply(results, r_result, "array", operator, arrays), operator, given))
  }
  outs <- out_names(operator)
  results <- lapply(seq_along(kinds), function(i) {
    if (is_index_kind(kinds[[i]])) core("add", results[[i]], 1, out = results[[i]])
    given[[outs[[i]]]] %||% r_result(results[[i]], kinds[[i]], operator, arrays)
  })
  if (length(results) == 1) results[[1]] else stats::setNames(results, names(kinds))
}

is_index_kind <- function(kind) {
  kind == "indices" || kind == "coordinates"
}

# An operator that takes a list and gives one has a result for each element.
listed_like <- function(results, operator, given) {
  inputs <- given[operator$types == "arrays"]
  if (length(inputs) == 0) {
    return(results)
  }
  if (is.list(inputs[[1]])) stats::setNames(results, names(inputs[[1]])) else results[[1]]
}

# The argument that each result may be written to.
out_names <- function(operator) {
  names(operator$types)[operator$types == "target"][seq_along(operator$results)]
}

# The array that an operator's axes and positions refer to, if there is one.
subject_of <- function(arguments) {
  first <- arguments[[1]]
  if (is.list(first) && length(first) > 0) first <- first[[1]]
  if (is_longaxis(first)) first
}

r_result <- function(result, kind, operator, arguments) {
  if (operator$mirrored) result <- mirrored_as(result, kind)
  mask <- arguments[["mask"]]
  if (operator$mirrored && !is.null(mask)) result <- rotated(result, rank_of(result) - 1)
  if (takes_index_arrays(operator)) result <- picks_reversed(result, arguments$indices)
  result <- typed(result, result_type(dtype_of(result), kind, operator, arguments))
  if (operator$gives_scalars && rank_of(result) == 0) answer(result) else result
}

mirrored_as <- function(x, kind) {
  shape <- shape_of(x)
  if (kind == "coordinates" && length(shape) == 2) {
    part_of(x, shape[[1]] - 1, shape[[1]], -1)
  } else {
    mirrored(x)
  }
}

result_type <- function(dtype, kind, operator, arguments) {
  if (kind != "array") {
    return(index_type(na_code = if (is_index_kind(kind) && !is.null(arguments[["skip"]])) 0))
  }
  subject <- subject_of(arguments)
  asked_for_dtype <- !is.null(arguments[["dtype"]])
  # Where min and max have skipped everything, they give the code.
  picks <- !is.null(arguments[["skip"]]) && !"dtype" %in% names(arguments)
  if ((operator$moves_elements || picks) && !is.null(subject) && dtype_of(subject) == dtype) {
    return(type_of(subject))
  }
  # Only 64-bit data gives integer64. A count or a sum of narrower integers is a checked double.
  data <- arguments[operator$types %in% c("array", "arrays", "operand", "integers", "scalar")]
  from_wide <- any(vapply(data, is_wide_data, NA))
  element_type(dtype, if (is_wide(dtype) && !asked_for_dtype && !from_wide) "double")
}

is_wide_data <- function(value) {
  if (is.list(value)) {
    return(any(vapply(value, is_wide_data, NA)))
  }
  is.integer64(value) || (is_longaxis(value) && r_type_of(value) == "integer64")
}
