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
    x[FALSE], x[-0], diff(x), rep(x, 2), prod(x), prod(x, na.rm = TRUE),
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
    x & x, xor(x, x > 1),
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
  expect_identical(plain(na.omit(x)[, ]), matrix(c(1L, 3L, 4L, 6L), 2))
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

test_that("operands align from the first axis, and a vector is recycled", {
  expect_like_base(samples(), x - rowMeans(x, na.rm = TRUE), x * 1:3, 1:2 == x, exactly = FALSE)
  expect_like_base(samples(4), x + 1:8, x + numeric(), x[0] * 1:2, x == "1", x + 1i)
  expect_warning(expect_identical(plain(lx_zeros(3) + 1:2), c(1, 2, 1)), "not a multiple")
  expect_error(lx_zeros(c(4, 3)) + matrix(0, 3, 4), "4 x 3 and 3 x 4")
  expect_error(lx_zeros(c(2, 2)) + 1:8, "do not conform")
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
    prod(x), prod(x, 2, NA, na.rm = TRUE), cumprod(x), var(x), var(x[, 1], x[, 2], na.rm = TRUE),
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
    summary(x), order(x > 0, x, decreasing = c(TRUE, FALSE), method = "radix"),
    order(x > 0, x, decreasing = TRUE),
    exactly = FALSE
  )
  expect_error(order(lx_zeros(2), 1:3), "the keys differ in length")
  too_long_to_sort <- lx_broadcast_to(lx_zeros(1), 2^50)
  expect_match(error_of(order(1:3, too_long_to_sort)), "the keys differ in length")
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
    head(x, 2), head(x, c(-1, 2)), tail(x[1:12], -9), tail(x, 2), tail(x, c(2, 1)), as.numeric(x),
    as.integer(x), as.logical(x), as.matrix(x), as.list(x), is.numeric(x), is.matrix(x),
    is.array(x[, 1]), format(x), as.data.frame(x), data.frame(a = x[, 1]), rep(x, 2, each = 3),
    rep(x, 12:1), rep(x, is.na(x)), rep(x, 2.5),
    rep(x, each = 2, length.out = 29),
    cbind(1L, x, x[, 1]), rbind(x, 1:3, 0.5), cbind(x[, 1], x[, 2])
  )
  expect_like_base(samples(4), cbind(x, 1:2), rbind(x, "a"), cbind(x, data.frame(k = 1:4)))
  expect_like_base(samples(c(2, 3, 4)), aperm(x), aperm(x, c(2, 3, 1)))
})

test_that("options and empty vectors are not taken for data", {
  expect_like_base(
    samples(4)["float64"],
    c(x, use.names = FALSE), c(x, recursive = TRUE), cbind(x, numeric()), rbind(numeric(), x),
    cbind(x[0], 1), unname(cbind(x[0], x[0]))
  )
  expect_like_base(samples(4)["float64"], sort(x, index.return = TRUE))
})

test_that("a variance that overflows is infinite", {
  expect_identical(var(as_longaxis(c(1e308, -1e308, 1e300))), Inf)
})

test_that("all.equal() compares elements", {
  expect_like_base(samples(), all.equal(x, x[]), all.equal(x, x + 1), all.equal(x, x[4:1, ]))
})

test_that("matrix products are base R's", {
  expect_like_base(
    samples(),
    x %*% t(x), x %*% 1:3, 1:4 %*% x, x[, 1] %*% x[, 2], crossprod(x), crossprod(1:4, x),
    crossprod(x[, 1]), tcrossprod(x), tcrossprod(x[, 1], 1:2), outer(x, 1:2), x[, 1] %o% x[1, ],
    outer(1:2, x[, 1], ">"), outer(x[1, ], x[, 1], function(a, b, by) a - by * b, by = 2),
    exactly = FALSE
  )
  expect_error(lx_zeros(c(2, 3)) %*% lx_zeros(c(2, 3)), "do not conform")
})

test_that("an outer product of integers does not overflow", {
  expect_like_base(list(sample_of(c(50000L, 60000L))), outer(x, x), x %o% x)
})

test_that("a large product agrees with that of R's own BLAS", {
  a <- matrix(sin(1:60000), 300)
  b <- matrix(cos(1:30000), 200)
  expected <- a %*% b
  expect_equal(as.matrix(lx_matmul(a, b)), expected, tolerance = 1e-12)
  expect_equal(as.matrix(as_longaxis(a) %*% b), expected, tolerance = 1e-12)
  expect_identical(a %*% b, expected)
})

test_that("the Math group gives base R's values, NA and NaN", {
  data <- c(samples()[c("float64", "float32", "int8_na", "bool")], corner_cases())
  data$poles <- sample_of(c(0, -1, 1, NA, NaN, 800))
  withr::local_options(longaxis.block_size = 8)
  for (name in c(longaxis:::math_kernels, "gamma", "sinpi", "signif", "cumprod")) {
    expect_like_base(
      data[c("int8_na", "infinite", "poles", "empty")], with_nans(match.fun(name)(x)),
      exactly = FALSE
    )
  }
  expect_like_base(
    data,
    with_nans(log(x, 3)), with_nans(log(x, base = 10)), exp(x), round(x / 7, 2), round(x * 7, -1),
    exactly = FALSE
  )
  expect_identical(capture_warnings(sqrt(lx_full(20, -1))), "NaNs produced")
  expect_silent(sqrt(as_longaxis(c(NaN, NA, 1))))
})

test_that("powers and whole division are base R's for every pair of special values", {
  values <- c(0, -0, 1, -1, 0.5, -0.5, 3, -2.5, Inf, -Inf, NaN)
  y <- rep(values, each = length(values))
  x <- rep(values, length(values))
  expect_like_base(
    list(sample_of(x)),
    with_nans(x^y), with_nans(x %% y), with_nans(x %/% y), with_nans(x^NA), with_nans(NA^x),
    exactly = FALSE
  )
  expect_like_base(samples(), x^3, 2L^x, x^(1:4), x %% 0.75, x %/% -0.75, exactly = FALSE)
})

test_that("whole division of 64-bit integers is exact", {
  x <- as_longaxis(bit64::as.integer64(c("9007199254740993", "-7")))
  expect_identical(as.character(as.vector(x %% 10)), c("3", "3"))
  expect_identical(as.character(as.vector(x %/% c(1L, 0L))), c("9007199254740993", NA))
  expect_error(lx_full(1, -2^63, "int64") %/% -1, "overflows")
})

test_that("distinct values, their counts and membership are base R's", {
  odd <- c(NaN, 2, NA, 0, -0, NaN, 2, NA, 0.3, 0.1 + 0.2)
  data <- c(samples(12), corner_cases(), list(odd = sample_of(odd)))
  expect_like_base(
    data,
    unique(x), duplicated(x), table(x), table(x, useNA = "ifany"), table(v = x, useNA = "always"),
    x %in% c(2, 0, -3), x %in% c(1L, NA), x %in% NaN, c(0, 2, NA) %in% x, x %in% NULL
  )
  expect_like_base(samples(), table(x > 0), table(x, rev(x) > 0), x %in% x[1:3], unique(c(x)))
  expect_identical(names(table(as_longaxis(bit64::as.integer64(c(10, 9, 10))))), c("9", "10"))
  expect_like_base(samples(), unique(x > 0), duplicated(x), unique(c(x), fromLast = TRUE))
})

test_that("the masked functions leave base objects as they were", {
  cars <- datasets::cars
  expect_identical(colMeans(cars), base::colMeans(cars))
  expect_identical(var(cars, use = "complete.obs"), stats::var(cars, use = "complete.obs"))
  expect_identical(order(c("b", "a"), decreasing = TRUE), 1:2)
  expect_identical(table(cars$speed > 9, dnn = "fast"), base::table(cars$speed > 9, dnn = "fast"))
  expect_identical(table(cars), base::table(cars))
  expect_identical(outer(1:2, c(a = 3L)), base::outer(1:2, c(a = 3L)))
  expect_identical(factor("b") %in% letters, TRUE)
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

test_that("range does not take its flag for 64-bit data", {
  x <- as_longaxis(bit64::as.integer64(c(5, 7)))
  expect_identical(as.double(range(x, finite = TRUE)), c(5, 7))
  expect_identical(as.double(range(x, finite = FALSE)), c(5, 7))
  expect_identical(as.double(range(x, c(Inf, 6, 9), finite = TRUE)), c(5, 9))
})

test_that("a square refuses an integer that a double would round", {
  expect_identical(as.vector(as_longaxis(bit64::as.integer64(c(-3, 2^26)))^2), c(9, 2^52))
  expect_error(as_longaxis(bit64::as.integer64("9007199254740993"))^2, "past 2\\^53")
})
