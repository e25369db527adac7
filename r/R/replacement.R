# `[<-` and `[[<-`. The work is in src/frames.cpp, which calls the other functions here.

`[<-.longaxis` <- function(x, ..., value) {
  if (!is_array(x)) {
    return(NextMethod())
  }
  .Call(R_swig_replace_in, environment(), parent.frame(), FALSE, FALSE)
}

`[[<-.longaxis` <- function(x, ..., value) {
  if (!is_array(x)) {
    return(NextMethod())
  }
  .Call(R_swig_replace_in, environment(), parent.frame(), TRUE, FALSE)
}

# Gives NULL once x has been written to, or else the new value of the variable. R's own functions
# count on a vector to grow, and anyone may turn numbers into text or a list.
replaced <- function(x, subscripts, value, caller, is_single) {
  is_number <- is.numeric(value) || is.logical(value) || is.raw(value)
  if (native(R_swig_writes_through, x) || (is_number && !is_in_base_r(caller))) {
    return(written(x, subscripts, value, caller, is_single))
  }
  by_base_r <- function(...) {
    arguments <- c(list(plain(x)), lapply(subscripts, plain), list(value = plain(value)))
    do.call(if (is_single) `[[<-` else `[<-`, arguments, quote = TRUE)
  }
  if (!is_number) {
    return(by_base_r())
  }
  tryCatch(written(x, subscripts, value, caller, is_single), longaxis_out_of_range = by_base_r)
}

written <- function(x, subscripts, value, caller, is_single) {
  native(R_swig_replace_elements, x, as_positions(subscripts, x, is_single), value, caller)
}

# NULL if x has to change its type first, as R's vectors do. A dtype that the user chose stays,
# unless it is one of R's own functions that assigns, and so does that of a file.
elements_if_held <- function(x, value, caller) {
  type <- type_of(x)
  by_r_rules <- is_in_base_r(caller)
  is_r_storage <- type$r_type != dtypes[[type$dtype]]$r_type ||
    any(type$dtype == c("bool", "int32"))
  may_widen <- (by_r_rules || is_r_storage) && type$dtype != "float64"
  if (!may_widen || native(R_swig_writes_through, x)) {
    return(as_elements_of(x, value, "value"))
  }
  values <- if_held(x, value)
  is_changed <- by_r_rules && !is.null(values) &&
    (is.logical(x) > is.logical(value) || any(flattened(values) != c(value), na.rm = TRUE))
  if (!is_changed) values
}

if_held <- function(x, value) {
  refused <- function(error) NULL
  tryCatch(
    as_elements_of(x, value, "value"),
    longaxis_overflow = refused, longaxis_invalid_argument = refused
  )
}

widened <- function(x, value) {
  value <- as_operand(value, "value")
  kind <- typeof(c(vector(typeof(x)), vector(typeof(value))))
  has_code <- is_coded(x) || is_coded(value)
  type <- if (r_type_of(x) == "integer64" || r_type_of(value) == "integer64") {
    element_type("int64", na_code = -2^63)
  } else if (kind == "logical") {
    logical_type(with_na = TRUE)
  } else if (kind == "integer") {
    element_type("int32", na_code = if (has_code) -2^31)
  } else {
    element_type("float64")
  }
  wider <- converted(x, type, "x")
  for (name in names(attributes(x))) native(R_swig_set_attribute, wider, name, attr(x, name))
  wider
}
