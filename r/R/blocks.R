# Work that takes several operators goes block by block, so that its temporaries stay small.

block_size <- function() {
  check_whole(getOption("longaxis.block_size", 2^20), "the option longaxis.block_size", 1)
}

scratch <- new.env()

add_temporary <- function(x) {
  if (!is.null(scratch$arrays)) scratch$arrays <- c(scratch$arrays, list(x))
}

# Frees every array that `work` makes, except its value, without waiting for the collector.
# So no outside promise may be forced within it, if that makes an array which is to last.
with_temporaries <- function(work) {
  outer <- scratch$arrays
  result <- NULL
  on.exit({
    made <- scratch$arrays
    scratch$arrays <- outer
    for (x in made) if (identical(x, result)) add_temporary(x) else native(R_swig_free_array, x)
  })
  scratch$arrays <- list()
  result <- work
  result
}

# Takes an array out of the temporaries, so that it lasts until the collector finds it.
lasting <- function(x) {
  force(x)
  scratch$arrays <- Filter(function(other) !identical(other, x), scratch$arrays)
  x
}

# Calls visit(starts, counts) on each box of a grid, going along `axes` from the first.
for_each_box <- function(shape, box, name, visit, axes = seq_along(shape)) {
  across <- ceiling(shape / base::pmax(box, 1))
  strides <- base::replace(shape, axes, cumprod(c(1, across[axes]))[seq_along(axes)])
  total <- prod(across)
  began <- seconds()
  on.exit(hide_progress())
  for (done in seq_len(total)) {
    starts <- ((done - 1) %/% strides) %% across * box
    with_temporaries({
      visit(starts, base::pmin(box, shape - starts))
      NULL
    })
    show_progress(name, done / total, seconds() - began)
  }
}

for_each_block <- function(x, name, visit) {
  shape <- shape_of(x)
  axes <- storage_order(x)
  box <- shape
  room <- block_size()
  for (axis in axes) {
    box[[axis]] <- max(1, min(shape[[axis]], room))
    room <- room %/% box[[axis]]
  }
  for_each_box(shape, box, name, visit, axes)
}

sum_over_blocks <- function(x, name, measure) {
  total <- 0
  for_each_block(x, name, function(starts, counts) {
    total <<- total + measure(part_of(x, starts, counts))
  })
  total
}

# A new array, each block of which is `compute` of the same block of the operands. They have one
# shape, and the result is laid out like the first that repeats nothing.
map_blocks <- function(operands, type, name, compute) {
  if (is_float(type$dtype) && any_recorded(operands)) {
    return(with_temporaries(typed(alias_of(cast(do.call(compute, operands), type$dtype)), type)))
  }
  model <- Find(function(x) all(strides_of(x) != 0 | shape_of(x) < 2), operands) %||% operands[[1]]
  layout <- if (is.unsorted(storage_order(model))) "row_major" else "column_major"
  result <- new_array(shape_of(model), type, c_device_of(model), layout)
  for_each_block(result, name, function(starts, counts) {
    blocks <- lapply(operands, part_of, starts, counts)
    fill_in(result, do.call(compute, blocks), c_subscripts(starts, counts))
  })
  result
}
