# `[` and `[<-`.

`[.longaxis` <- function(x, ..., drop = TRUE) {
  drop <- check_flag(drop, "drop")
  subscripts <- given_subscripts(environment(), sys.call(), parent.frame())
  if (length(subscripts) == 0) {
    return(copied(x))
  }
  if (drop && all(vapply(subscripts, is_position, NA))) {
    element <- element_at(x, subscripts)
    return(if (is_recorded(x)) copied(reshaped(element, numeric())) else read_values(element))
  }
  result <- with_temporaries(extract(x, as_selections(subscripts, x)))
  shape <- shape_of(result)
  if (!drop || length(shape) < 2) {
    return(result)
  }
  reshaped(result, if (all(shape == 1)) 1 else shape[shape != 1])
}

`[<-.longaxis` <- function(x, ..., value) {
  subscripts <- given_subscripts(environment(), sys.call(), parent.frame())
  force(value)
  if (lx_is_read_only(x)) {
    fail("the array is read-only; use lx_copy() to get one that can change", status = "read-only")
  }
  if (length(subscripts) == 0) subscripts <- rep(list(TRUE), rank_of(x))
  if (is_storable(value, type_of(x)) && all(vapply(subscripts, is_position, NA))) {
    fill_in(element_at(x, subscripts), value)
  } else {
    with_temporaries(replace_selected(x, as_selections(subscripts, x), value))
  }
  x
}

`[[.longaxis` <- function(x, ...) {
  check_positions(...)
  x[...]
}

`[[<-.longaxis` <- function(x, ..., value) {
  check_positions(...)
  x[...] <- value
  x
}

is_position <- function(subscript) {
  is_plain_number(subscript) && length(subscript) == 1 && isTRUE(subscript >= 1)
}

# A view of the element that one position for each axis names, or one flat position.
element_at <- function(x, positions) {
  shape <- shape_of(x)
  axes <- subscript_axes(length(positions), x)
  positions <- trunc(vapply(positions, as_doubles, 0))
  for (i in seq_along(axes)) {
    check_within(positions[[i]], axes[[i]]$extent, "a subscript", axes[[i]]$name)
  }
  starts <- positions - 1
  if (length(starts) == 1) starts <- starts %/% flat_strides(shape) %% shape
  part_of(x, starts, rep(1, length(shape)))
}

check_positions <- function(...) {
  if (...length() == 0 || !all(vapply(list(...), is_position, NA))) {
    fail("each subscript of [[ must be one positive number")
  }
}

# The values of a method's dots, with TRUE for an empty one. x[] has none.
given_subscripts <- function(method, call, caller) {
  spelled <- as.list(eval(quote(substitute(list(...))), method))[-1]
  # Dots that were passed on belong to some other frame than the caller's.
  is_direct <- !"..." %in% all.names(call)
  is_empty <- function(i) eval(call("missing", as.name(paste0("..", i))), method)
  if (length(spelled) == 1 && is_empty(1)) {
    return(list())
  }
  lapply(seq_along(spelled), function(i) {
    if (is_empty(i)) {
      TRUE
    } else if (is_direct && is_negated_range(spelled[[i]])) {
      negated(eval(spelled[[i]][[2]], caller))
    } else {
      eval(call("...elt", i), method)
    }
  })
}

# R would expand -(a:b) to negate it.
is_negated_range <- function(expression) {
  is_call_to <- function(part, name, arity) {
    is.call(part) && identical(part[[1]], as.name(name)) && length(part) == arity + 1
  }
  is_call_to(expression, "-", 1) && is_call_to(expression[[2]], "(", 1) &&
    is_call_to(expression[[2]][[2]], ":", 2)
}

negated <- function(range) {
  -range[[1]]:-range[[length(range)]]
}
