# The library records each operator that runs on a tracked array. So for such an array, a generic
# must compute with whole arrays, write into none, and not take its answer into R.

lx_is_tracked <- function(x) {
  is_array(x) && native(R_swig_lx_array_tracked, x)
}

lx_is_recording <- function() {
  native(R_swig_lx_recording)
}

lx_no_grad <- function(code) {
  was_recording <- lx_is_recording()
  on.exit(native(R_swig_lx_set_recording, was_recording))
  native(R_swig_lx_set_recording, FALSE)
  code
}

# Whether what is computed from x now will be tracked.
is_recorded <- function(x) {
  .Call(R_swig_is_array_recorded, x, FALSE)
}

any_recorded <- function(values) {
  for (x in values) if (is_recorded(x)) return(TRUE)
  FALSE
}

untracked <- function(x) {
  if (lx_is_tracked(x)) labelled_like(core_like("detach", x), x) else x
}

# `[<-` makes a new variable of one that others hold too, and no older result depends on that.
check_variables <- function(given) {
  for (input in given$inputs) {
    if (native(R_swig_was_replaced_after, input, given$y)) {
      fail("grad: an input has been changed in place since y was computed; compute y again")
    }
  }
  given
}

warn_if_recorded <- function(x, what) {
  if (is_recorded(x)) {
    text <- paste("no gradient passes through", what, "of a tracked array; lx_detach() it first")
    without_temporaries(warning(warningCondition(text, class = "longaxis_gradient_dropped")))
  }
}
