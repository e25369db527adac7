# How R's calls reach the package's code, and how that hands a call back to base R. What borrowing
# and publishing are for is in src/array.h. This file sorts before those that use method_of().

is_longaxis <- function(x) {
  inherits(x, "longaxis")
}

# Base R copies attributes from argument to result, so a vector of its own may have our class.
is_array <- function(x) {
  .Call(R_swig_has_array, x, FALSE)
}

is_operand <- function(value) {
  .Call(R_swig_is_operand, value, FALSE)
}

borrowed <- function(x) {
  .Call(R_swig_borrowed, x, FALSE)
}

# For a list that has just been made.
borrowed_each <- function(values) {
  .Call(R_swig_borrow_each, values, FALSE)
}

published <- function(x) {
  .Call(R_swig_published, x, FALSE)
}

utils::globalVariables(".Generic")

# A method for a generic whose first argument is x.
method_of <- function(implementation) {
  force(implementation)
  function(x, ...) {
    if (!is_array(x)) {
      return(in_base_r(.Generic, x, ...))
    }
    result <- published(implementation(borrowed(x), ...))
    if (inherits(result, "integer64")) for_caller(result, parent.frame()) else result
  }
}

in_base_r <- function(generic, x, ...) {
  get(generic, mode = "function")(for_base_r(x), ...)
}

# These have methods for R's matrices or numbers that a class hides, or make strings of an object.
base_method <- function(x, ...) {
  in_base_r(.Generic, x, ...)
}

# match() asks this of an object. In newer R the default makes strings, even of a plain vector.
mtfrm.longaxis <- function(x) {
  values <- for_base_r(x)
  if (is.object(values)) mtfrm(values) else values
}

isSymmetric.longaxis <- function(object, ...) {
  isSymmetric(for_base_r(object), ...)
}
