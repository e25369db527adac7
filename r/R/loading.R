.onLoad <- function(libname, pkgname) {
  native(R_swig_prepare_calls, topenv())
  native(R_swig_register_classes, getLoadedDLLs()[[pkgname]][["info"]])
  list2env(native(R_swig_describe_dtypes), dtypes)
  bind_masked_functions()
  join_other_generics()
}

.onAttach <- function(libname, pkgname) {
  attached$place <- as.environment(paste0("package:", pkgname))
}

.onDetach <- function(libpath) {
  attached$place <- NULL
}
