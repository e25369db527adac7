# These packages make S4 generics of the functions that we mask, and may be attached in front of us.
# Their default methods would copy an array into R, so each generic gets a method that calls ours.

setOldClass("longaxis")

s4_packages <- c("Matrix", "BiocGenerics", "S4Vectors", "MatrixGenerics", "DelayedArray")

# The namespace is sealed by the time that another package loads.
s4_metadata <- new.env()

join_other_generics <- function() {
  for (package in s4_packages) {
    if (isNamespaceLoaded(package)) join_generics_of(package)
    setHook(packageEvent(package, "onLoad"), function(name, ...) join_generics_of(name))
  }
}

join_generics_of <- function(package) {
  for (name in getNamespaceExports(package)) {
    is_mask <- any(name == mask_names) && exists(name, topenv(), inherits = FALSE)
    if (!is_mask && package != "MatrixGenerics") next
    generic <- getExportedValue(package, name)
    if (!methods::is(generic, "standardGeneric") || is.primitive(get0(name, baseenv()))) next
    target <- if (is_mask) get(name) else on_plain_matrix(generic)
    methods::setMethod(generic, "longaxis", forwarding(generic, target), where = s4_metadata)
  }
  if (package == "Matrix" || package == "DelayedArray") join_operators_of(package)
}

# Beside an object of the package's own class, which has its name, an array is R's own data.
join_operators_of <- function(package) {
  for (name in c("Arith", "Compare", "Logic", "%*%", "crossprod", "tcrossprod", "solve")) {
    generic <- methods::getGeneric(name, where = asNamespace(package))
    if (is.null(generic)) next
    operands <- lapply(names(formals(generic))[1:2], function(x) call("for_base_r", as.name(x)))
    target <- if (methods::isGroup(name)) quote(callGeneric) else get(name, asNamespace(package))
    method <- as.function(c(formals(generic), as.call(c(target, operands))), topenv())
    for (signature in list(c(package, "longaxis"), c("longaxis", package))) {
      methods::setMethod(generic, signature, method, where = s4_metadata)
    }
  }
}

# MatrixGenerics has methods for R's matrices, but none for any other object.
on_plain_matrix <- function(generic) {
  force(generic)
  function(x, ...) generic(for_base_r(x), ...)
}

# A function with the formals of `generic`, which passes on to `target` those that it is given.
forwarding <- function(generic, target) {
  method <- function() NULL
  formals(method) <- formals(generic)
  body(method) <- as.call(list(forward, target, quote(environment()), names(formals(generic))))
  method
}

forward <- function(target, frame, names) {
  passed <- list()
  for (name in names) {
    if (name != "..." && eval(call("missing", as.name(name)), frame)) next
    passed[[name]] <- as.name(name)
  }
  names(passed)[names(passed) == "..."] <- ""
  eval(as.call(c(target, passed)), frame)
}
