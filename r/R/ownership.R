# `[<-` changes only the variable that it assigns to. See [holders] in src/array.h. The native code
# calls these functions.

# For an array that is read-only, or has other holders. It gives x elements of its own if it needs
# them, or refuses the write.
make_writable <- function(x) {
  is_foreign <- native(R_swig_is_foreign, x)
  is_alone <- count_holders(x) == 1 || (if (is_foreign) is_only_variable(x) else is_only_holder(x))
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
  native(R_swig_has_one_reference, x, sys.frames())
}

# The other holders may have been dropped. To find out takes about as long as to copy 64 MiB.
is_only_holder <- function(x) {
  bytes <- length(x) * dtypes[[dtype_of(x)]]$bytes
  if (bytes <= min(2^26, lx_memory_limit() - lx_live_bytes()) && !native(R_swig_is_exposed, x)) {
    return(FALSE)
  }
  has_stand_in <- native(R_swig_let_go_of_original, x, sys.frames())
  # source() keeps the value of the statement before this one, which it has done with.
  for (frame in seq_len(sys.nframe())) {
    if (identical(sys.function(frame), source)) assign("yy", NULL, sys.frame(frame))
  }
  gc(verbose = FALSE)
  count_holders(x) == 1 + has_stand_in
}
