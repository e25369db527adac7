# What reaches the device: the limits, the titles, and the arguments of the points or the image.
drawn <- function(code) {
  withr::local_pdf(NULL, width = 4, height = 4)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  last <- function(routine) {
    found <- Filter(function(call) identical(call[[1]]$name, routine), calls)
    if (length(found) > 0) unname(found[[length(found)]][-1])
  }
  points <- last("C_plotXY")
  list(
    frame = list(graphics::par("usr"), last("C_title")[3:4]), inches = graphics::par("pin"),
    x = points[[1]]$x, y = points[[1]]$y, col = points[[5]], image = last("C_image")
  )
}

# ---- hist ----

test_that("hist gives base R's values", {
  data <- samples(300)[c("float64", "float64_na", "float32", "int8", "int8_na", "int32")]
  data$infinite <- sample_of(c(0.1 * 1:30, Inf, NaN, -Inf))
  data$constant <- sample_of(c(2, 2, 2))
  data$mostly_zero <- sample_of(c(numeric(100), 1:5))
  data$wide <- sample_of(c(3, 1, 4, 1, 5), "int64")
  counted <- function(...) unclass(hist(..., plot = FALSE))
  expect_like_base(
    data,
    counted(x), counted(x, 30), counted(x, nclass = 3), counted(x, "FD"), counted(x, "Scott"),
    counted(x, right = FALSE), counted(x, fuzz = 0), counted(x, fuzz = 0, right = FALSE),
    counted(x, c(900, -900, 0, 0.3, 1)), counted(x, c(-900, 900)),
    counted(x, function(values) length(values) %/% 20 + 2),
    drawn(hist(x))$frame, drawn(hist(x, freq = FALSE, xlab = "height"))$frame,
    exactly = FALSE
  )
})

test_that("the breaks of 64-bit integers may come from the data", {
  expect_like_base(
    list(sample_of(c(2^40, 3, 5), "int64")),
    hist(x, range, plot = FALSE), hist(x, range(x), plot = FALSE), hist(x, sort(x), plot = FALSE)
  )
})

test_that("hist gives base R's errors", {
  x <- as_longaxis(1:5)
  expect_error(hist(x, 2:5, plot = FALSE), "some 'x' not counted")
  expect_error(hist(x, 1:5, include.lowest = FALSE, plot = FALSE), "some 'x' not counted")
  expect_error(hist(x > 2), "'x' must be numeric")
  expect_error(hist(as_longaxis(NA_real_)), "invalid number of 'breaks'")
})

# ---- plot ----

count <- 2^17 + 11
walk <- withr::with_seed(1, list(x = stats::rexp(count), y = cumsum(stats::rnorm(count))))
walk$y[c(5, 70001, 70002, 90000, 100000)] <- c(NA, 900, -900, Inf, 700)

# Whether each point in view has a drawn one within 1/72 inch along each axis.
expect_all_shown <- function(picture, x, y) {
  limits <- picture$frame[[1]]
  in_view <- which(x >= limits[1] & x <= limits[2] & y >= limits[3] & y <= limits[4])
  cell <- function(x, y) {
    units <- 1.02 * diff(limits)[c(1, 3)] / (72 * picture$inches)
    floor((x - limits[1]) / units[1]) * 1e4 + floor((y - limits[3]) / units[2])
  }
  near <- base::outer(cell(picture$x, picture$y), c(base::outer(-1:1, 1e4 * -1:1, "+")), "+")
  expect_true(all(cell(x[in_view], y[in_view]) %in% near))
  expect_lt(length(picture$x), length(x) / 4)
}

test_that("a scatter plot draws real points, and leaves out only hidden ones", {
  withr::local_options(longaxis.block_size = 50000)
  x <- as_longaxis(walk$x)
  y <- as_longaxis(walk$y)
  picture <- drawn(plot(x, y, col = seq_len(count)))
  expect_all_shown(picture, walk$x, walk$y)
  expect_identical(picture[c("x", "y")], lapply(walk, `[`, picture$col))
  expect_all_shown(drawn(plot(y)), seq_len(count), walk$y)
  expect_all_shown(drawn(plot(x, y, xlim = c(2, 1), ylim = c(-50, 50))), walk$x, walk$y)
  logarithmic <- drawn(plot(x, y, log = "x"))
  logarithmic$x <- log10(logarithmic$x)
  expect_all_shown(logarithmic, log10(walk$x), walk$y)
})

test_that("a scatter plot has the points that an aspect ratio brings into view", {
  x <- as_longaxis(walk$x * 100)
  y <- as_longaxis(walk$y)
  for (limits in list(list(c(100, 101), c(-50, 50)), list(c(300, 0), c(0, 1)))) {
    picture <- drawn(plot(x, y, xlim = limits[[1]], ylim = limits[[2]], asp = 2))
    expect_all_shown(picture, walk$x * 100, walk$y)
  }
})

test_that("only the first letter of a type counts", {
  y <- as_longaxis(walk$y)
  expect_identical(suppressWarnings(drawn(plot(y, type = "points"))), drawn(plot(y)))
})

test_that("a line keeps the extremes of every stretch, also in a narrow window", {
  y <- as_longaxis(walk$y)
  line <- drawn(plot(y, type = "l"))
  expect_identical(line$y, walk$y[line$x])
  expect_true(all(c(1, 70001, 70002, 100000, count) %in% line$x))
  expect_lt(length(line$x), count / 4)
  expect_true(all(69999:71001 %in% drawn(plot(y, type = "l", xlim = c(70000, 71000)))$x))
})

test_that("a plot has base R's limits and titles, and a code is never a point", {
  coded <- replace(round(walk$x * 10), 7, NA)
  data <- list(sample_of(walk$y), sample_of(coded, "int16", na_code = -999), sample_of(c(3, 1, 2)))
  expect_like_base(
    data,
    drawn(plot(x, type = "n"))$frame, drawn(plot(x, -x, "n", ylab = "up"))$frame,
    drawn(plot(cbind(u = x, v = x * 2), type = "n"))$frame,
    drawn(plot(abs(x) + 1, type = "n", log = "xy"))$frame,
    exactly = FALSE
  )
  for (type in c("p", "l")) {
    expect_gte(min(drawn(plot(data[[2]]$ours, type = type))$y, na.rm = TRUE), 0)
  }
  expect_error(drawn(plot(data[[1]]$ours, 1:3)), "'x' and 'y' lengths differ")
})

# ---- image ----

test_that("a small image is base R's", {
  expect_like_base(
    c(samples(c(5, 4)), list(sample_of(matrix(c(1, Inf, 3), 1)))),
    drawn(image(x))[c("frame", "image")],
    exactly = FALSE
  )
  m <- matrix(1:6, 2)
  expect_like_base(list(sample_of(c(2, 5))), drawn(image(x, c(1, 2, 4, 8), m))[c("frame", "image")])
})

test_that("a large image keeps each peak and trough, in a block of a pixel or more", {
  z <- matrix(0L, 1501, 703)
  z[cbind(c(700, 1501, 3), c(20, 703, 400))] <- c(9L, 9L, -9L)
  z[1:200, 1:100] <- NA
  z <- as_longaxis(z, "int8", na_code = -100)
  colour_at <- function(picture, x, y) {
    image <- picture$image
    matrix(image[[3]], length(image[[1]]) - 1)[cbind(
      findInterval(x, image[[1]]), findInterval(y, image[[2]])
    )]
  }
  rows <- as_longaxis(1:1501)
  picture <- drawn(image(rows, 1:703, z, col = 1:3))
  expect_equal(picture$frame, list(c(0.5, 1501.5, 0.5, 703.5), list("rows", "1:703")))
  expect_equal(
    colour_at(picture, c(700, 1501, 3, 900, 50), c(20, 703, 400, 300, 50)), c(2, 2, 0, 1, NA)
  )
  expect_identical(sum(picture$image[[3]] != 1, na.rm = TRUE), 3L)
  expect_gte(min(diff(picture$image[[1]])), 1501 / (72 * picture$inches[[1]]))
  expect_setequal(drawn(image(z, col = 1:3, summary = "mean"))$image[[3]], c(1, NA))
  close_up <- drawn(image(rows, 1:703, z, col = 1:3, xlim = c(690, 710), ylim = c(10, 30)))
  expect_equal(colour_at(close_up, c(699, 700, 700), c(20, 20, 21)), c(1, 2, 1))
})

test_that("an image fills the view that an aspect ratio gives", {
  for (side in c(20, 300)) {
    z <- as_longaxis(matrix(seq_len(side^2), side))
    picture <- drawn(image(z, xlim = c(0.45, 0.5), ylim = c(0, 0.2), asp = 2))
    expect_identical(findInterval(picture$frame[[1]][1:2], range(picture$image[[1]])), c(1L, 1L))
  }
})

test_that("a large image may be a raster, if its grid is regular", {
  z <- as_longaxis(matrix(seq_len(701 * 503), 701))
  expect_identical(drawn(image(z, useRaster = TRUE))$frame, drawn(image(z))$frame)
  expect_error(drawn(image(as_longaxis((1:701)^2), 1:503, z, useRaster = TRUE)), "regular grid")
})

test_that("a stored array is drawn in a budget that it would not fit in", {
  path <- withr::local_tempfile(fileext = ".zarr")
  lx_save(lx_broadcast_to(as_longaxis(c(1:1023, NA), "int16"), c(1024, 2^15)), path)
  z <- lx_load(path, "map")
  local_memory_limit(lx_live_bytes() + 2^25)
  expect_identical(hist(z, c(0, 1000, 1100), plot = FALSE)$counts, as.integer(c(1000, 23) * 2^15))
  expect_identical(range(drawn(image(z))$image[[3]]), c(0, 11))
})
