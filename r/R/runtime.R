# The library's settings. A setter gives the earlier value, as options() does.

lx_version <- function() {
  package_version(.Call(R_swig_lx_version))
}

lx_simd_target <- function() {
  native(R_swig_lx_simd_target)
}

lx_threads <- function() {
  native(R_swig_lx_threads)
}

lx_set_threads <- function(count) {
  earlier <- lx_threads()
  native(R_swig_lx_set_threads, check_whole(count, "count"))
  invisible(earlier)
}

lx_live_bytes <- function() {
  native(R_swig_lx_live_bytes)
}

lx_spilled_bytes <- function() {
  native(R_swig_lx_spilled_bytes)
}

lx_memory_limit <- function() {
  native(R_swig_lx_memory_limit)
}

lx_set_memory_limit <- function(bytes) {
  earlier <- lx_memory_limit()
  native(R_swig_lx_set_memory_limit, check_whole(bytes, "bytes"))
  invisible(earlier)
}

lx_spill_directory <- function() {
  native(R_swig_lx_spill_directory)
}

lx_set_spill_directory <- function(path) {
  earlier <- lx_spill_directory()
  native(R_swig_lx_set_spill_directory, if (!is.null(path)) c_path(path))
  invisible(earlier)
}

lx_device_count <- function(kind) {
  native(R_swig_lx_device_count, c_choice(kind, "kind", device_kinds))
}

lx_device_describe <- function(device) {
  native(R_swig_describe_device, c_device(device))
}

lx_synchronize <- function(device) {
  invisible(native(R_swig_lx_synchronize, c_device(device)))
}
