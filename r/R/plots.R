# plot() of many points. Most would be hidden by others, so a pass over all of them finds those that
# show, and base R draws only these.

# Up to this many elements, base R draws them all.
few_to_draw <- 2^16

plot.longaxis <- function(x, y = NULL, type = "p", xlim = NULL, ylim = NULL, log = "", ...,
                          xlab = NULL, ylab = NULL, col = graphics::par("col"), bg = NA,
                          pch = graphics::par("pch"), cex = 1, asp = NA) {
  titles <- axis_titles(x, y, deparse1(substitute(x)), deparse1(substitute(y)))
  xlab <- xlab %||% titles[[1]]
  ylab <- ylab %||% titles[[2]]
  if (!is_array(x) || length(x) <= few_to_draw || !(is.null(y) || is_operand(y))) {
    return(NextMethod(xlab = xlab, ylab = ylab))
  }
  data <- coordinates_of(borrowed(x), borrowed(y))
  count <- length(data$y)
  across <- plot_axis(data$x, count, xlim, grepl("x", log, fixed = TRUE))
  up <- plot_axis(data$y, count, ylim, grepl("y", log, fixed = TRUE))
  views <- in_view(list(across$limits, up$limits), if (!across$is_log && !up$is_log) asp)
  across$view <- views[[1]]
  up$view <- views[[2]]
  kind <- substr(type %||% "p", 1, 1)
  span <- if (is.null(xlim)) c(0, count) else visible_span(across, count)
  shown <- sort(unique(c(
    1,
    if (any(kind == c("p", "b", "o"))) topmost_points(across, up, span),
    if (!any(kind == c("p", "n"))) turning_points(list(across$values, up$values), span)
  )))
  of_shown <- function(values) {
    if (length(values) > 1) for_base_r(values[(shown - 1) %% length(values) + 1]) else values
  }
  graphics::plot.default(
    if (is.null(data$x)) shown else of_shown(data$x), of_shown(data$y),
    type = type, xlim = across$limits, ylim = up$limits, log = log, ..., xlab = xlab, ylab = ylab,
    col = of_shown(col), bg = of_shown(bg), pch = of_shown(pch), cex = of_shown(cex), asp = asp
  )
}

has_two_columns <- function(x) {
  lx_ndim(x) == 2 && ncol(x) > 1
}

axis_titles <- function(x, y, x_name, y_name) {
  if (!is.null(y)) {
    c(x_name, y_name)
  } else if (has_two_columns(x)) {
    colnames(x) %||% paste0(x_name, c("[,1]", "[,2]"))
  } else {
    c("Index", x_name)
  }
}

# What xy.coords() would make of them. An x of NULL stands for 1, 2, 3 and so on.
coordinates_of <- function(x, y) {
  as_vector <- function(values) flattened(untracked(values))
  if (!is.null(y)) {
    if (length(x) != length(y)) fail("'x' and 'y' lengths differ")
    list(x = as_vector(x), y = as_vector(moved_beside(as_operand(y, "y"), x)))
  } else if (has_two_columns(x)) {
    column <- function(j) as_vector(part_of(x, c(0, j), c(nrow(x), 1)))
    list(x = column(0), y = column(1))
  } else {
    list(x = NULL, y = as_vector(x))
  }
}

# In its `values`, whatever cannot be drawn is missing.
plot_axis <- function(values, count, limits, is_log) {
  if (is.null(values)) {
    return(list(limits = limits %||% c(1, count), is_log = is_log))
  }
  if (is_log) {
    values <- lazy_doubles(values)
    values <- core("where", core("greater", values, 0), values, NaN)
  }
  finite <- finite_part(values)
  limits <- limits %||% as.double(finite$range)
  if (length(limits) != 2 || !all(is.finite(limits))) fail("need finite 'xlim' and 'ylim' values")
  list(values = finite$values, limits = limits, is_log = is_log)
}

# The limits of both axes, of which an aspect ratio widens one, as in plot.window().
in_view <- function(limits, asp) {
  if (!isTRUE(is.finite(asp) && asp > 0)) {
    return(limits)
  }
  sides <- graphics::par("pin") * c(asp, 1)
  widths <- sides * max(vapply(limits, function(ends) diff(range(ends)), 0) / sides)
  lapply(1:2, function(axis) mean(limits[[axis]]) + c(-0.5, 0.5) * widths[[axis]])
}

# On the axis's own scale. Base R shows 4% more than the limits, and this is a little wider still.
window_of <- function(axis) {
  ends <- range(if (axis$is_log) log10(axis$view) else axis$view)
  ends + c(-0.05, 0.05) * if (diff(ends) > 0) diff(ends) else 10 * (abs(ends[[1]]) + 1)
}

# The start and the length of a stretch that has all the points in view, and a neighbour each side.
visible_span <- function(axis, count) {
  window <- if (axis$is_log) 10^window_of(axis) else window_of(axis)
  ends <- if (is.null(axis$values)) {
    floor(window)
  } else {
    x <- lazy_doubles(axis$values)
    inside <- and(core("greater_equal", x, window[[1]]), core("less_equal", x, window[[2]]))
    first_of <- function(mask) read_doubles(core("argmax", mask))
    c(first_of(inside), count - first_of(core("flip", inside)))
  }
  ends <- base::pmin(count, base::pmax(1, ends + 0:1))
  c(ends[[1]] - 1, diff(ends) + 1)
}

# For each square of 1/72 inch, the position of the last point in it, which is drawn on top.
topmost_points <- function(across, up, span) {
  cells <- base::pmin(2048, ceiling(graphics::par("pin") * 72)) + 2
  last <- filled(0, "int64", up$values, prod(cells))
  for_each_block(part_of(up$values, span[[1]], span[[2]]), "plot", function(start, count) {
    start <- start + span[[1]]
    positions <- core("arange", start + 1, start + count + 1, 1, "int64", c_device_of(last))
    block_of <- function(axis) {
      if (is.null(axis$values)) positions else part_of(axis$values, start, count)
    }
    column <- cell_along(across, block_of(across), cells[[1]])
    row <- cell_along(up, block_of(up), cells[[2]])
    core("scatter", last, copied(core("add", core("multiply", column, cells[[2]]), row)), positions)
  })
  positions <- read_doubles(last)
  positions[positions > 0]
}

# The first and the last cell are out of view, and take all that is, or is missing.
cell_along <- function(axis, values, cells) {
  window <- window_of(axis)
  values <- lazy_doubles(values)
  if (axis$is_log) values <- core("log10", values)
  width <- diff(window) / (cells - 2)
  places <- core("multiply", core("subtract", values, window[[1]] - width), 1 / width)
  core("clip", cast(places, "int32"), 0, cells - 1)
}

# For a line: of each of many stretches, the two ends and the extremes of each coordinate.
turning_points <- function(coordinates, span) {
  positions <- numeric()
  for (run in runs_of_groups(span[[1]], span[[2]], 4096)) {
    firsts <- run$start + run$size * (seq_len(run$groups) - 1) + 1
    positions <- c(positions, firsts, firsts + run$size - 1)
    for (values in Filter(Negate(is.null), coordinates)) {
      groups <- in_groups(values, list(run))
      for (kernel in c("argmin", "argmax")) {
        places <- read_doubles(core(kernel, groups, 0, skip = missing_value(groups)))
        positions <- c(positions, firsts + base::pmax(0, places))
      }
    }
  }
  positions
}

# Cuts a stretch into up to `most` groups of one size, of which the last also takes what is left.
runs_of_groups <- function(start, count, most) {
  size <- ceiling(count / most)
  groups <- count %/% size - 1
  last <- list(start = start + groups * size, size = count - groups * size, groups = 1)
  c(if (groups > 0) list(list(start = start, size = size, groups = groups)), list(last))
}

# A view of a run on each axis, in which that axis is two: within a group, and from group to group.
in_groups <- function(x, runs) {
  field <- function(name) vapply(runs, `[[`, 0, name)
  part <- part_of(x, field("start"), field("size") * field("groups"))
  reshaped(part, c(rbind(field("size"), field("groups"))))
}
