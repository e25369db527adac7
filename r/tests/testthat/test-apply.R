# In a budget that has no room for R's copy, so that base R cannot have done the work.
test_that("a known summary needs no copy into R", {
  x <- lx_broadcast_to(as_longaxis(c(1L, NA, 4L), "int8", na_code = -1), c(3, 2^21))
  local_memory_limit(lx_live_bytes() + 2^24)
  expect_identical(apply(x, 1, sum), as.integer(c(1, NA, 4) * 2^21))
  for (summary in list(mean, min, "max", median, stats::median)) {
    expect_equal(apply(x, 1, summary), c(1, NA, 4))
  }
  for (summary in list(var, stats::var, sd)) expect_identical(apply(x, 1, summary), c(0, NA, 0))
  expect_identical(apply(x, 1, quantile, 0.3, na.rm = TRUE), c(1, NA, 4))
  expect_match(error_of(apply(x, 1, rev)), "the budget has")
})

test_that("apply gives base R's values and types", {
  for (margin in 1:2) {
    data <- samples(c(7, 4))
    expect_like_base(
      data,
      apply(x, margin, min), apply(x, margin, max, na.rm = TRUE), apply(x, margin, range),
      apply(x, margin, which.max), apply(x, margin, which.min), apply(x, margin, anyNA),
      apply(x > 0, margin, any), apply(x > 0, margin, all), apply(x > 0, margin, all, na.rm = TRUE),
      apply(x, margin, function(line) line[2]), apply(x, margin, max, 2),
      apply(x, margin, max, simplify = FALSE), typeof(apply(x, margin, sum)),
      typeof(apply(x, margin, median)), typeof(apply(x, margin, median, na.rm = TRUE))
    )
    expect_like_base(
      data,
      apply(x, margin, sum), apply(x, margin, sum, na.rm = TRUE), apply(x, margin, mean),
      apply(x, margin, mean, na.rm = TRUE), apply(x, margin, mean, trim = 0.2),
      apply(x, margin, prod), apply(x, margin, var), apply(x, margin, sd, na.rm = TRUE),
      apply(x, margin, median), apply(x, margin, median, na.rm = TRUE),
      apply(x, margin, quantile, na.rm = TRUE), apply(x, margin, quantile, 0.37, na.rm = TRUE),
      apply(x, margin, quantile, probs = c(0.9, 0.1), names = FALSE, na.rm = TRUE),
      apply(x, margin, quantile, na.rm = TRUE, type = 2),
      exactly = FALSE
    )
  }
})

test_that("apply keeps the names, on any margins", {
  cube <- array((1:24)^2 %% 11, 2:4, list(a = c("u", "v"), b = NULL, c = letters[1:4]))
  cubes <- list(sample_of(cube), sample_of(unname(cube)), sample_of(cube, "int64"))
  for (margin in list(1, 2, 3, c(1, 3), c(3, 1), 2:1, 1:3, -1)) {
    expect_like_base(
      cubes,
      apply(x, margin, sum), apply(x, margin, range), apply(x, margin, which.max),
      apply(x, margin, quantile, c(0.2, 0.5)), apply(x, margin, var), apply(x, margin, sd),
      exactly = FALSE
    )
  }
  expect_like_base(cubes[1], apply(x, "c", max), apply(x, c("c", "a"), range))
})

test_that("apply has base R's rules for lines with no numbers, and for infinities", {
  lines <- cbind(c(NA, NA, NA), c(1, NA, NA), c(Inf, 2, Inf), c(-Inf, 0, Inf), c(1, NaN, 3))
  data <- list(sample_of(lines), sample_of(lines, "float32"), sample_of(lines[0, ]))
  expect_like_base(
    data,
    with_nans(apply(x, 2, median)), with_nans(apply(x, 2, median, na.rm = TRUE)),
    with_nans(apply(x, 2, var)), with_nans(apply(x, 2, var, na.rm = TRUE)),
    with_nans(apply(x, 2, mean, na.rm = TRUE)), with_nans(apply(x, 2, range, na.rm = TRUE)),
    with_nans(apply(x, 2, quantile, na.rm = TRUE)), apply(x, 2, which.max)
  )
  expect_identical(apply(as_longaxis(cbind(c(NA, 1), 2:3)), 2, prod), c(NA, 6))
  expect_warning(apply(data[[1]]$ours, 2, max, na.rm = TRUE), "no non-missing arguments")
  expect_error(apply(data[[1]]$ours, 2, quantile), "missing values and NaN's not allowed")
  expect_error(apply(as_longaxis(1:3), 1, sum), "must have a positive length")
  large <- as_longaxis(matrix(.Machine$integer.max, 2, 2))
  expect_identical(apply(large, 1, sum), rep(2^32 - 2, 2))
})
