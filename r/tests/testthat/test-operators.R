test_that("operators count from 1 and go by column, in either layout", {
  m <- matrix(c(1, 9, 0, 9, 5, 0), 2)
  for (x in list(as_longaxis(m), lx_copy(m, "row_major"))) {
    expect_identical(lx_argmax(x), 2)
    expect_identical(plain(lx_argmax(x, axis = 1)), c(2, 2, 1))
    expect_identical(plain(lx_sum(x, axis = 2)), rowSums(m))
    expect_identical(plain(lx_cumsum(x)), cumsum(m))
    expect_identical(plain(lx_topk(x, 3, axis = NULL)$indices), c(2, 4, 5))
    expect_identical(plain(lx_sort(x)), t(apply(m, 1, sort)))
    expect_identical(plain(lx_reshape(x, c(3, -1))), matrix(m, 3))
    expect_identical(plain(lx_take(x, c(3, 1), axis = 2)), m[, c(3, 1)])
    expect_identical(plain(lx_mask_select(x, m > 0)), m[m > 0])
    expect_identical(plain(lx_mask_select(x, c(FALSE, TRUE))), m[2, , drop = FALSE])
    expect_identical(plain(lx_nonzero(x)), t(unname(which(m != 0, arr.ind = TRUE))) + 0)
    expect_identical(plain(lx_subtract(x, c(1, 2))), m - c(1, 2))
    expect_identical(plain(lx_concat(list(x, m))), rbind(m, m))
    expect_identical(plain(lx_insert(x, 3, c(7, 8, 9), axis = 1)), rbind(m, 7:9))
    expect_identical(plain(lx_insert(x, 1, m, axis = 2)), cbind(m, m))
    expect_identical(plain(lx_insert(x, 6:7, 3)), c(m[1:5], 3, 0, 3))
    expect_identical(plain(lx_delete(x, 1:2, axis = 2)), m[, 3, drop = FALSE])
    expect_identical(plain(lx_slice(x, list("...", 3:2, NULL))), array(m[, 3:2], c(2, 2, 1)))
  }
  expect_identical(as.vector(lx_uniform(c(2, 3), seed = 1)), as.vector(lx_uniform(6, seed = 1)))
})

test_that("out is written and returned", {
  out <- lx_zeros(c(2, 2))
  expect_identical(lx_add(diag(2), 1:2, out = out), out)
  expect_identical(as.array(out), diag(2) + 1:2)
  expect_error(lx_add(1, 2, out = 3), "out is 3, but must be a longaxis array")
})

test_that("messages speak of R's axes, shapes and positions", {
  x <- lx_zeros(c(2, 3))
  expect_error(lx_topk(x, 5), "k is 5, but axis 2 of shape (2, 3)", fixed = TRUE)
  expect_error(lx_sum(x, axis = 3), "axis is 3, but shape (2, 3)", fixed = TRUE)
  expect_error(lx_take(x, c(1, 7)), "position 7")
  expect_error(lx_concat(list(x, 1:5)), "array 2 has shape (5)", fixed = TRUE)
  expect_error(lx_take(x, 0), "count from 1")
  expect_error(lx_sum(x, axis = 0), "axis is 0")
})

test_that("a bad size is an error that names the argument", {
  for (size in list(NA, NA_real_, 1.5, -1, "3", 2^53, NULL)) {
    expect_error(lx_zeros(size), "shape", class = "longaxis_error")
    expect_error(lx_topk(1:3, size), "k is", class = "longaxis_error")
  }
  expect_error(lx_empty(c(2, 4, 2^29, 2^29)), class = "longaxis_overflow")
  expect_error(lx_empty(c(2^32, 2^32), "uint8"), class = "longaxis_overflow")
})

test_that("set.seed() makes draws repeatable", {
  draws <- function() c(as.vector(lx_normal(3)), as.vector(lx_normal(3)))
  first <- withr::with_seed(1, draws())
  expect_identical(withr::with_seed(1, draws()), first)
  expect_length(unique(first), 6)
})

test_that("NA and NaN survive a round trip, and integers have a code for NA", {
  expect_true(identical(as.vector(as_longaxis(c(NA, NaN, -Inf))), c(NA, NaN, -Inf)))
  expect_error(as_longaxis(1, "int8", na_code = 200), "na_code is 200")
  x <- as_longaxis(c(1, NA, 4), "uint8", na_code = 255)
  expect_identical(lx_sum(x, skip = NA), 5)
  expect_identical(as.vector(lx_insert(x, 1, NA)), c(NA, 1L, NA, 4L))
  expect_identical(as.vector(as_longaxis(x, "float64")), c(1, NA, 4))
  lx_na_code(x) <- 4
  expect_identical(as.vector(x), c(1L, 255L, NA))
})

test_that("no operator takes a missing-value code for a number", {
  x <- as_longaxis(c(1, NA, 4), "int8", na_code = 9)
  expect_error(lx_sum(x), "pass skip = NA")
  expect_error(lx_add(1, x), "b has a missing-value code")
  expect_error(lx_astype(x, "float64"), "x has a missing-value code")
  expect_error(lx_where(x > 2, 1, 0), "condition has a missing-value code")
  expect_error(lx_mask_select(1:3, x > 2), "mask has a missing-value code")
  expect_error(lx_take(1:9, x), "indices has NA")
  expect_identical(lx_max(x[2, drop = FALSE], skip = NA), NA_integer_)
  expect_identical(as.vector(lx_insert(0.5, 1, x)), c(1, NA, 4, 0.5))
})

test_that("64-bit integers are exact, or an error", {
  wide <- bit64::as.integer64(c("12881829189281991", "2147483648", "-2147483648"))
  x <- as_longaxis(wide)
  expect_identical(as.vector(x), wide)
  expect_identical(sum(x), wide[1])
  expect_identical(max(x + 2), wide[1] + 2L)
  expect_identical(max(x - 2^40), wide[1] - bit64::as.integer64(2^40))
  expect_error(x + c(1, 2, 3), "past 2^53", fixed = TRUE)
  expect_identical(as.numeric(x[2:3]), c(2^31, -2^31))
  expect_identical(as.vector(lx_full(1, -2^31, "int32")), -2^31)
  expect_error(as.numeric(x), "past 2^53", fixed = TRUE)
  expect_error(as_longaxis(2^53, "int64"), "may have been rounded")
  expect_error(x * x, "overflows")
  expect_error(sum(lx_full(2, 2^62, "int64")), "overflows")
  expect_error(as.vector(lx_full(1, -2^63, "int64")), "range of integer64")
  expect_error(as.vector(lx_full(1, 2^63, "uint64")), "range of integer64")
})

test_that("a code is not lost to another skip value, an addition in place or out", {
  x <- as_longaxis(c(2, NA, 1), "int8", na_code = -1)
  expect_error(lx_sum(x, skip = 2), "pass skip = NA")
  expect_identical(lx_sum(x, skip = -1), 3)
  expect_error(lx_scatter_add(x, 2, 1), "x has a missing-value code")
  out <- lx_zeros(3, "int8")
  expect_error(lx_take(x, 3:1, out = out), "out must have the result's missing-value code")
  expect_error(lx_topk(x, 3, out_values = out), "out_values must have")
  expect_identical(as.vector(lx_cumsum(x, dtype = "int8", skip = NA, out = out)), c(2L, 2L, 3L))
  lx_na_code(out) <- -1
  expect_identical(as.vector(lx_take(x, 3:1, out = out)), c(1L, NA, 2L))
  lx_assign(x, 1, NA)
  lx_mask_assign(x, c(FALSE, TRUE, FALSE), 5)
  expect_identical(as.vector(x), c(NA, 5L, 1L))
})

test_that("64-bit integers compare exactly with doubles", {
  digits <- c("9007199254740992", "9007199254740993", "9223372036854775807", NA)
  x <- as_longaxis(bit64::as.integer64(digits), na_code = -1)
  expect_identical(as.vector(x == 2^53), c(TRUE, FALSE, FALSE, NA))
  expect_identical(as.vector(x %in% c(0.5, NA)), c(FALSE, FALSE, FALSE, TRUE))
  expect_error(x %in% 2^53, "past 2^53", fixed = TRUE)
  expect_identical(as.vector(2^53 < x), c(FALSE, TRUE, TRUE, NA))
  expect_identical(as.vector(-x >= -2^53), c(TRUE, FALSE, FALSE, NA))
  expect_identical(as.vector(x[1:3] < 2^63), c(TRUE, TRUE, TRUE))
  expect_identical(as.vector(2^63 <= x[1:3]), c(FALSE, FALSE, FALSE))
  expect_identical(as.vector(x[1:3] > c(0.5, NaN, Inf)), c(TRUE, NA, FALSE))
  expect_identical(as.vector(lx_full(1, 2^63, "uint64") + 1 > 2^63), TRUE)
})

test_that("margins of 64-bit integers are exact, and as.integer() refuses what it cannot hold", {
  wide <- bit64::as.integer64(c("9007199254740993", "-9007199254740992", "1", NA))
  x <- lx_reshape(as_longaxis(wide, na_code = -1), c(2, 2))
  expect_identical(colSums(x), bit64::as.integer64(c(1, NA)))
  expect_identical(rowSums(x, na.rm = TRUE), wide[1:2] + 1:0)
  expect_error(colSums(lx_full(c(2, 1), 2^62, "int64")), "overflows")
  expect_error(as.integer(x), "beyond R's integers")
  expect_identical(as.integer(x[, 2]), c(1L, NA))
})

test_that("a data frame's error names the column", {
  expect_error(as_longaxis(datasets::iris), "column Species of x is of class factor")
})
