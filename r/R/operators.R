# Each generated lx_* function passes its arguments, and a declaration with these fields:
#
#   name            the library's name for the operator
#   types           each argument's type in the operator table, or one of
#                     target    an array that is written to
#                     model     an array whose elements are not read
#                     elements  an operand that will be stored among the elements of the input
#                     integers  an array or a number, where R's whole doubles count as integers
#                     seed, skip, ranking_skip, fill
#                               a number for which NULL or NA has a meaning in R
#   nullable        whether each argument is passed on if it is NULL
#   choices         the words that each argument of type "choice" may be
#   results         each result's type in the table, "counts", or "coordinates" with a row per axis
#   mirrored        whether it runs on arrays with their axes reversed. That makes flat order go by
#                   column, and aligns shapes from the first axis.
#   moves_elements  whether results are elements of the input, and so keep its element type
#   picks_elements  whether they are with `skip`, and if it has an `op`, with "min" or "max"
#   leaves_gaps     whether a position or a rank of 0 stands for none even without `skip`
#   gives_scalars   whether a result with no axes becomes an R scalar
#   keeps_labels    whether the result has the names or dimnames of the input
#   is_plain        whether it has no positions, and needs nothing from alignment.R
#
# The native code in src/operators.cpp calls the functions here, and those of arguments.R.

aligned_arguments <- function(operator, given, original) {
  arguments <- aligned(operator, given)
  subject <- if (is_array(arguments[[1]])) arguments[[1]]
  call <- list(given = arguments, subject = subject, axis = original[["axis"]])
  for (name in names(Filter(Negate(is.null), arguments))) {
    value <- arguments[[name]]
    arguments[[name]] <- switch(operator$types[[name]],
      indices = c_indices(value, name, subject),
      positions = c_positions(value, name, call),
      subscripts = c_subscript_list(value, name, subject, operator$mirrored),
      value
    )
  }
  arguments
}

# One `skip` serves both inputs, whose codes may differ, or be data in the other. NaN suits all.
with_nan_for_na <- function(given) {
  for (i in 1:2) if (is_coded(given[[i]])) given[[i]] <- lazy_doubles(given[[i]])
  given$skip <- NaN
  given
}

# An operator that takes a list and gives one has a result for each element.
listed_like <- function(results, operator, given) {
  inputs <- given[operator$types == "arrays"]
  if (length(inputs) == 0) {
    return(results)
  }
  if (is.list(inputs[[1]])) stats::setNames(results, names(inputs[[1]])) else results[[1]]
}
