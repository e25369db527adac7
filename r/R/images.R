# image() of a matrix that has more elements than the device has pixels. Base R draws a summary,
# with one value for each block of elements.

image.longaxis <- function(x, y, z, zlim = NULL, xlim = NULL, ylim = NULL, ..., xlab = NULL,
                           ylab = NULL, asp = NA, summary = "peak") {
  check_choice(summary, "summary", c("peak", "mean", "min", "max"))
  has_x <- !missing(z) && !missing(x)
  has_y <- !missing(z) && !missing(y)
  xlab <- xlab %||% if (has_x) deparse1(substitute(x)) else ""
  ylab <- ylab %||% if (has_y) deparse1(substitute(y)) else ""
  z <- untracked(as_operand(borrowed(if (missing(z)) x else z), "z"))
  if (rank_of(z) != 2) fail("'z' must be a matrix")
  pixels <- floor(graphics::par("pin") * graphics::par("cra") / graphics::par("cin"))
  pixels <- if (length(z) > few_to_draw) base::pmin(2048, base::pmax(1, pixels)) else shape_of(z)
  coordinates <- list(if (has_x) x, if (!missing(y)) y)
  views <- list(xlim, ylim)
  if (any(lengths(views) > 0) && all(shape_of(z) > 1)) {
    whole <- function(axis) borders_of(coordinates[[axis]], dim(z)[[axis]])(c(0, dim(z)[[axis]]))
    views <- in_view(list(xlim %||% whole(1), ylim %||% whole(2)), asp)
  }
  across <- image_axis(coordinates[[1]], nrow(z), views[[1]], pixels[[1]], wants_raster(...))
  up <- image_axis(coordinates[[2]], ncol(z), views[[2]], pixels[[2]], wants_raster(...))
  blocks <- summarize_blocks(z, across$runs, up$runs, summary)
  if (is.null(zlim)) {
    is_cropped <- !is.null(xlim) || !is.null(ylim)
    zlim <- if (is_cropped) as.double(finite_part(z)$range) else blocks$range
  }
  graphics::image.default(
    across$edges, up$edges, blocks$values,
    zlim = if (length(zlim) > 0) zlim else 0:1, xlim = xlim %||% range(across$edges),
    ylim = ylim %||% range(up$edges), ..., xlab = xlab, ylab = ylab, asp = asp
  )
}

wants_raster <- function(..., useRaster = FALSE) {
  isTRUE(useRaster)
}

# The groups of rows or columns that are in view, and where their borders are drawn.
image_axis <- function(coordinates, count, limits, pixels, is_raster) {
  if (count == 0) fail("'z' has no elements")
  border <- borders_of(coordinates, count)
  first <- 0
  end <- count
  if (!is.null(limits) && count > 1) {
    first <- last_border_below(min(limits), border, count)
    end <- last_border_below(max(limits), border, count) + 1
  }
  runs <- runs_of_groups(first, end - first, pixels)
  starts <- unlist(lapply(runs, function(run) run$start + run$size * (seq_len(run$groups) - 1)))
  if (count == 1 && length(coordinates) < 2) {
    return(list(runs = runs, edges = for_base_r(coordinates) %||% 0))
  }
  edges <- border(c(starts, end))
  list(runs = runs, edges = if (is_raster) evened(edges, c(starts, end)) else edges)
}

# A raster has no room for a wider last group. On a regular grid, no edge moves by a whole group.
evened <- function(edges, cells) {
  widths <- diff(edges) / diff(cells)
  is_regular <- isTRUE(all.equal(widths, rep(widths[[1]], length(widths))))
  if (is_regular) seq(edges[[1]], edges[[length(edges)]], length.out = length(edges)) else edges
}

# A function that gives the borders after so many cells. Coordinates are borders or midpoints.
borders_of <- function(coordinates, count) {
  if (is.null(coordinates)) {
    return(function(cells) (cells - 0.5) / (count - 1))
  }
  if (!any(length(coordinates) == count + 0:1)) {
    fail("dimensions of z are not length(x)(-1) times length(y)(-1)")
  }
  at <- function(positions) as.double(coordinates[positions])
  if (length(coordinates) > count) {
    return(function(cells) at(cells + 1))
  }
  function(cells) {
    before <- base::pmin(count - 1, base::pmax(1, cells))
    at(before) + (cells - before + 0.5) * (at(before + 1) - at(before))
  }
}

# By bisection, from 0 to count - 1.
last_border_below <- function(value, border, count) {
  low <- 0
  while (count - low > 1) {
    middle <- (low + count) %/% 2
    if (border(middle) <= value) low <- middle else count <- middle
  }
  low
}

# A block's peak is its least or its greatest element, whichever is further from what is usual.
summarize_blocks <- function(z, row_runs, column_runs, summary) {
  reduce <- function(kernel) {
    strips <- lapply(column_runs, function(columns) {
      do.call(rbind, lapply(row_runs, function(rows) reduce_blocks(z, kernel, rows, columns)))
    })
    do.call(cbind, strips)
  }
  low <- reduce("min")
  high <- reduce("max")
  if (any(is.infinite(low), is.infinite(high))) {
    return(summarize_blocks(without_infinities(z), row_runs, column_runs, summary))
  }
  middles <- low / 2 + high / 2
  values <- switch(summary,
    peak = base::ifelse(middles < stats::median(middles, na.rm = TRUE), low, high),
    mean = base::pmin(base::pmax(reduce("mean"), low), high),
    min = low,
    max = high
  )
  list(values = values, range = if (!all(is.na(low))) range(low, high, na.rm = TRUE))
}

reduce_blocks <- function(z, kernel, rows, columns) {
  force(z)
  values <- with_temporaries({
    blocks <- in_groups(z, list(rows, columns))
    reduce <- if (kernel == "mean") core else core_like
    read_doubles(reduce(kernel, blocks, c(0, 2), skip = missing_value(z)))
  })
  matrix(values, rows$groups)
}
