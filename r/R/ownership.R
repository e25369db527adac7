# `[<-` changes only the variable that it assigns to. See [holders] in src/array.h. The native code
# calls these functions.

# For an array that is read-only, or has other holders. It gives x elements of its own if it needs
# them, or refuses the write.
make_writable <- function(x, caller) {
  is_foreign <- native(R_swig_is_foreign, x)
  is_alone <- count_holders(x) == 1 ||
    (if (is_foreign) is_only_variable(x) else collect_other_holders(x, caller))
  is_read_only <- lx_is_read_only(x)
  if (is_foreign && !is_read_only && !is_alone) refuse_shared_write()
  # Whoever assigns to the one variable that maps a file means to change the file.
  if (is_foreign && is_read_only && is_alone) {
    fail("the array is read-only; use lx_copy() to get one that can change", status = "read-only")
  }
  native(if (is_read_only || !is_alone) R_swig_take_own_copy else R_swig_become_only_holder, x)
}

refuse_shared_write <- function() {
  fail(
    "x writes to a file or to shared memory, and another variable may hold it too; use ",
    "lx_assign() or lx_mask_assign() to change it for all, or lx_copy() to change a copy",
    status = "read-only"
  )
}

count_holders <- function(x) {
  native(R_swig_count_holders, x)
}

is_only_variable <- function(x) {
  native(R_swig_is_only_variable, x, users_frames())
}

# The other holders may have been dropped, and this says whether they all had. To find out takes
# about as long as to copy 64 MiB, so it is not done for less.
collect_other_holders <- function(x, caller) {
  bytes <- length(x) * dtypes[[dtype_of(x)]]$bytes
  if (bytes <= min(2^26, lx_memory_limit() - lx_live_bytes()) && !native(R_swig_is_exposed, x)) {
    return(FALSE)
  }
  has_stand_in <- is_only_variable(x) && give_stand_in(x, caller)
  # The console and source() keep the value of the statement before, which they have done with.
  native(R_swig_clear_last_value, x)
  for (number in seq_len(sys.nframe())) {
    if (identical(sys.function(number), source)) assign("yy", NULL, sys.frame(number))
  }
  gc(verbose = FALSE)
  count_holders(x) == 1 + has_stand_in
}

# To a variable of the frame or, for `<<-`, of one around it.
give_stand_in <- function(x, frame) {
  candidates <- assigned_variables(frame)
  while (!identical(frame, emptyenv())) {
    for (name in candidates) if (native(R_swig_give_stand_in, x, name, frame)) return(TRUE)
    frame <- if (identical(frame, topenv(frame))) emptyenv() else parent.env(frame)
  }
  FALSE
}

# Those that the running code may be subscripting itself, and not through a getter as in
# f(object)[1] <- 0. The code of a loop at the top level cannot be had, and only it lacks *tmp*.
assigned_variables <- function(frame) {
  number <- number_of(frame)
  if (number > 0 && !is_of_eval(number)) {
    return(subscripted_in(body(sys.function(number))))
  }
  if (!exists("*tmp*", frame, inherits = FALSE)) names(frame)
}

subscripted_in <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  is_one_of <- function(call, heads) is.call(call) && any(deparse(call[[1]])[[1]] == heads)
  is_direct <- is_one_of(code, c("<-", "<<-", "=")) && is_one_of(code[[2]], c("[", "[[")) &&
    is.name(code[[2]][[2]])
  c(if (is_direct) as.character(code[[2]][[2]]), unlist(lapply(as.list(code), subscripted_in)))
}
