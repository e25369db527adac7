test_that("arithmetic gives base R's values and types", {
  expect_like_base(
    samples(),
    x + 1, x - 200L, 0.1 * x, x * x, x / x, 1 / x, -x, x + NA, x - (1:4), x * TRUE,
    x + matrix(c(1:11, NA), 4), abs(x), sign(x), floor(x), ceiling(x), trunc(x), round(x), x^2
  )
  expect_like_base(
    samples()[c("int8", "int8_na", "int32", "bool_na")],
    x %% 3L, x %% -2, x %/% 7L, -100L %/% x, x %% rev(x), x %/% 0
  )
})

test_that("empty, infinite and wholly missing data follow base R", {
  expect_like_base(
    corner_cases(),
    x + 1L, x > 0, !x, 1 / ceiling(x), 1 / trunc(x), 1 / round(x), sum(x, na.rm = TRUE), mean(x),
    sum(x, NA, na.rm = TRUE), suppressWarnings(range(x, na.rm = TRUE)), any(x > 0), all(x > 0),
    var(x), var(x, x), sd(x, na.rm = TRUE), median(x), quantile(x, na.rm = TRUE), sort(x),
    order(x, decreasing = TRUE), which.max(x), which(x > 0), cummax(x), rev(x), t(x), head(x, -1),
    x[FALSE], x[-0], diff(x), rep(x, 2),
    exactly = FALSE
  )
  expect_true(is.nan(sum(as_longaxis(c(Inf, NA, -Inf)), na.rm = TRUE)))
  expect_false(is.nan(var(as_longaxis(c(1, NaN, 2)), 1:3)))
  expect_identical(colMeans(lx_zeros(c(0, 2))), c(NaN, NaN))
})

test_that("comparisons and logic give NA where base R does", {
  expect_like_base(
    samples(),
    x > 0.1, x == x, 2 <= x, x < NA, !x, x & TRUE, x | NA, x > 0 & x < 2, x < 0 | rev(x) > 0,
    is.na(x), is.nan(x / x), is.finite(1 / x), is.infinite(1 / x), anyNA(x)
  )
})

test_that("pmin, pmax, replace and ave give base R's values, and change no argument", {
  expect_like_base(
    samples(),
    pmin(x, 0.5), pmax(x, 0), pmax(x, x[4:1, ], 1L, na.rm = TRUE), pmin(x, NA), pmin(x, 1:4),
    replace(x, 2, TRUE), ave(x[1:12], rep(1:3, 4)),
    {
      list(pmin(x, -1), replace(x, 2, 0), ave(x, FUN = rev))
      x
    },
    exactly = FALSE
  )
  expect_identical(pmax(c(a = 1, b = NA), 2, na.rm = TRUE), c(a = 2, b = 2))
})

test_that("na.omit drops elements, or the rows of a matrix", {
  expect_identical(plain(na.omit(as_longaxis(c(1, NA, 3)))), c(1, 3))
  x <- as_longaxis(matrix(c(1L, NA, 3:6), 3), "int8", na_code = -1)
  expect_identical(plain(na.omit(x)), matrix(c(1L, 3L, 4L, 6L), 2))
})

test_that("statistics of 64-bit data are not truncated or rounded", {
  expect_identical(median(as_longaxis(1:4, "int64")), 2.5)
  expect_error(sd(as_longaxis(bit64::as.integer64(2^60) + 1:3)), "past 2^53", fixed = TRUE)
})

test_that("integers overflow as in base R, and stay narrow when they can", {
  expect_warning(y <- as_longaxis(c(1L, .Machine$integer.max)) + 1L, "integer overflow")
  expect_identical(as.vector(y), c(2L, NA))
  expect_identical(lx_dtype(lx_ones(2, "int8") + 1), "int16")
})

test_that("operands align from the first axis, and are recycled in no other way", {
  expect_like_base(samples(), x - rowMeans(x, na.rm = TRUE), exactly = FALSE)
  expect_error(lx_zeros(c(4, 3)) + 1:3, "4 x 3 and 3")
  expect_error(lx_zeros(4) + 1:2, "leading axes")
})

test_that("reductions give base R's values", {
  expect_like_base(
    samples(),
    sum(x), sum(x, 1, x, na.rm = TRUE), min(x), max(x, na.rm = TRUE), range(x),
    range(1 / x, finite = TRUE), any(x > 2), all(x > -9), all(x > -200, na.rm = TRUE),
    mean(x), mean(x, na.rm = TRUE), mean(x, trim = 0.2, na.rm = TRUE), sd(x), sd(x, na.rm = TRUE),
    var(x[, 1]), var(x, na.rm = TRUE), var(x, 1:4), which.max(x), which.min(x),
    cumsum(x), cummax(x), cummin(x), diff(x), diff(x[1:12], lag = 2, differences = 2),
    which(x > 0), which(x > 0, arr.ind = TRUE), rowSums(x), colSums(x, na.rm = TRUE), colMeans(x),
    rowMeans(x, na.rm = TRUE), sum(x[0]), which.max(x[0]),
    exactly = FALSE
  )
  expect_like_base(samples(c(2, 3, 4)), colSums(x), rowMeans(x, dims = 2), exactly = FALSE)
  expect_warning(expect_identical(max(as_longaxis(NA_real_), na.rm = TRUE), -Inf), "no non-missing")
  expect_false(is.nan(max(as_longaxis(c(NaN, NA)))))
})

test_that("sorting and order statistics give base R's values", {
  expect_like_base(
    samples(),
    sort(x), sort(x, decreasing = TRUE), sort(x, na.last = TRUE), sort(x, na.last = FALSE),
    order(x), order(x, decreasing = TRUE), order(x, na.last = NA), order(x > 0, 12:1),
    median(x), median(x, na.rm = TRUE), median(x[-1], na.rm = TRUE), summary(x[1:12]),
    exactly = FALSE
  )
  probs <- c(0, 0.1, 0.25, 0.5, 2 / 3, 1)
  for (type in 1:9) {
    expect_like_base(
      samples()[c("float64", "int8_na")], quantile(x, probs, na.rm = TRUE, type = type),
      exactly = FALSE
    )
  }
  expect_error(quantile(as_longaxis(NA_real_)), "na.rm")
})

test_that("shapes and rearrangements are base R's", {
  expect_like_base(
    samples(),
    dim(x), length(x), nrow(x), t(x), t(x[, 1]), rev(x), c(x, 0.5), c(x, x), `dim<-`(x, c(2, 6)),
    head(x, 2), head(x, c(-1, 2)), tail(x[1:12], -9), unname(tail(x, 2)), as.numeric(x),
    as.integer(x), as.logical(x), as.matrix(x), as.list(x), is.numeric(x), is.matrix(x),
    is.array(x[, 1]), format(x), as.data.frame(x), data.frame(a = x[, 1]), rep(x, 2, each = 3),
    unname(cbind(1L, x, x[, 1])), unname(rbind(x, 1:3, 0.5)), unname(cbind(x[, 1], x[, 2]))
  )
  expect_error(cbind(lx_zeros(3), 1:2), "3 and 2 rows")
  expect_like_base(samples(c(2, 3, 4)), aperm(x), aperm(x, c(2, 3, 1)))
})

test_that("options and empty vectors are not taken for data", {
  expect_like_base(
    samples(4)["float64"],
    c(x, use.names = FALSE), c(x, recursive = TRUE), unname(cbind(x, numeric())),
    unname(rbind(numeric(), x)), unname(cbind(x[0], 1)), unname(cbind(x[0], x[0]))
  )
  expect_error(sort(lx_ones(2), index.return = TRUE), "use order()", fixed = TRUE)
})

test_that("a variance that overflows is infinite", {
  expect_identical(var(as_longaxis(c(1e308, -1e308, 1e300))), Inf)
})

test_that("all.equal() compares elements", {
  expect_like_base(samples(), all.equal(x, x[]), all.equal(x, x + 1), all.equal(x, x[4:1, ]))
})

test_that("matrix products are base R's", {
  expect_like_base(samples(), x %*% t(x), x %*% 1:3, 1:4 %*% x, x[, 1] %*% x[, 2], exactly = FALSE)
  expect_error(lx_zeros(c(2, 3)) %*% lx_zeros(c(2, 3)), "do not conform")
})

test_that("what has no kernel is a clear error", {
  x <- lx_ones(2)
  expect_error(x^3, "exponent other than 2 is not available", class = "longaxis_unsupported")
  expect_error(x %% 2, "`%%` of floats")
  expect_error(sqrt(x), "sqrt() is not available", fixed = TRUE)
  expect_error(prod(x), "prod() is not available", fixed = TRUE)
})

test_that("the masked functions leave base objects as they were", {
  cars <- datasets::cars
  expect_identical(colMeans(cars), base::colMeans(cars))
  expect_identical(var(cars, use = "complete.obs"), stats::var(cars, use = "complete.obs"))
  expect_identical(order(c("b", "a"), decreasing = TRUE), 1:2)
  expect_identical(which(c(a = FALSE, b = TRUE)), c(b = 2L))
})

test_that("the masked functions leave another package's masks in force", {
  theirs <- list(colSums = function(x, sparse) sparse)
  withr::local_environment(list2env(theirs), pos = match("package:longaxis", search()) + 1)
  expect_identical(colSums(diag(2), sparse = "theirs"), "theirs")
  expect_identical(colSums(lx_ones(c(3, 1))), 3)
})

test_that("printing shows a corner, whatever the size", {
  x <- lx_broadcast_to(as_longaxis(c(1L, NA), "int8", na_code = -1), c(2, 2^40))
  expect_output(print(x), "int8 [2 x 1099511627776], NA as -1, read-only", fixed = TRUE)
  expect_output(print(x), "[2,]   NA   NA", fixed = TRUE)
  expect_output(str(x), "1 NA 1 NA .*\\.\\.\\.")
  expect_output(print(lx_full(1, -2^63, "int64")), "-9223372036854775808")
})
