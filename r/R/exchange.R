# Elements as bytes, and as DLPack tensors.

lx_read_bytes <- function(x, from = 1, count = length(x) - from + 1) {
  offset <- check_whole(from, "from", lowest = 1) - 1
  x <- described_array(x)
  if (offset > length(x)) refuse(from, "from", "within x")
  count <- check_whole(count, "count", lowest = 0)
  check_within(offset + count, length(x), "the run", "x")
  native(R_swig_read_bytes, x, offset, count)
}

lx_write_bytes <- function(x, bytes, from = 1) {
  native(R_swig_write_bytes, x, check_whole(from, "from", lowest = 1) - 1, bytes)
  invisible(x)
}

lx_to_dlpack <- function(x, legacy = FALSE, stream = NULL) {
  native(R_swig_export_tensor, described_array(x), stream, check_flag(legacy, "legacy"))
}

lx_from_dlpack <- function(tensor) {
  native(R_swig_import_tensor, tensor)
}

lx_device_stream <- function(device) {
  native(R_swig_lx_device_stream, c_device(device))
}
