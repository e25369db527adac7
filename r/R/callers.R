# R's own functions are written for R's own vectors, so a method may need to know who has called.

is_in_base_r <- function(frame) {
  .Call(R_swig_is_in_base_r, frame, FALSE)
}

number_of <- function(frame) {
  number <- sys.nframe()
  while (number > 0 && !identical(sys.frame(number), frame)) number <- number - 1
  number
}

is_call_of <- function(number, ...) {
  number > 0 && any(vapply(c(...), identical, NA, sys.function(number)))
}

# eval() runs a user's code in any frame, even in that of lapply().
is_of_eval <- function(number) {
  number > 0 && is.primitive(sys.function(number))
}

users_frames <- function() {
  frames <- list()
  for (number in seq_len(sys.nframe())) {
    frame <- sys.frame(number)
    if (!is_in_base_r(frame) || is_of_eval(number)) frames[[length(frames) + 1]] <- frame
  }
  frames
}

# Whether such a function means to change only its copy of an argument, as replace() does. It does
# not if it is at work for a user's assignment, as in diag(x) <- 0.
works_on_a_copy <- function(caller) {
  parents <- sys.parents()
  number <- number_of(caller)
  if (number == 0 || is_of_eval(number)) {
    return(FALSE)
  }
  while (parents[[number]] < number && is_in_base_r(sys.frame(parents[[number]]))) {
    number <- parents[[number]]
  }
  call <- sys.call(number)
  length(call) < 2 || !identical(call[[2]], quote(`*tmp*`))
}

# They would take the bits of an integer64 result for a double, unless they only pass it on.
for_caller <- function(values, caller) {
  number <- number_of(caller)
  if (is_call_of(number, as.vector)) number <- sys.parents()[[number]]
  is_used <- is_in_base_r(sys.frame(number)) && !is_call_of(number, lapply, mapply, vapply, Reduce)
  if (is_used) exact_doubles(values) else values
}

# These make a vector of an array's size before they look at any element, so their asking for its
# size is the one chance to hold them to the budget.
check_asker <- function(size, number) {
  askers <- c(
    base::sweep, row, col, upper.tri, lower.tri, base::pmin, base::pmax, split.default, mapply
  )
  if (is_call_of(number, askers)) native(R_swig_refuse_past_budget, size, 8)
}
