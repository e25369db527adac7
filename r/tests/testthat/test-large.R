n <- 2^32 + 9

test_that("subscripts and reductions reach past 2^32", {
  skip_unless_large()
  x <- lx_zeros(n, "uint8")
  x[c(8, n - 3, 2^31 + 2)] <- c(1, 3, 2)
  expect_identical(length(x), n)
  expect_identical(c(sum(x), which.max(x), max(x)), c(6, n - 3, 3))
  expect_identical(c(table(x)), c("0" = n - 3, "1" = 1, "2" = 1, "3" = 1))
  best <- lapply(lx_topk(x, 3), plain)
  expect_identical(best, list(values = 3:1, indices = c(n - 3, 2^31 + 2, 8)))
  expect_identical(as.vector(x[-(1:(n - 5))]), c(0L, 3L, 0L, 0L, 0L))
  x[-(2:(n - 1))] <- 4:5
  expect_identical(as.vector(x[c(1, 2, n - 1, n)]), c(4L, 0L, 0L, 5L))
  dim(x) <- c(n, 1)
  expect_identical(list(dim(t(x)), x[n - 3, 1], colSums(x)), list(c(1, n), 3L, 15))
  expect_error(as.array(x), "at most 2^31 - 1", fixed = TRUE)
})

test_that("fifty writes to an array past 2^32 copy nothing, and one after `y <- x` copies once", {
  skip_unless_large()
  x <- lx_zeros(n, "int8")
  local_memory_limit(lx_live_bytes() + 2^24)
  for (i in 1:50) {
    x[n - i] <- i
    stopifnot(x[n - i] == i, length(x) == n, sum(x[c(1, n - i)]) == i)
  }
  expect_identical(list(typeof(x), .subset2(x, n - 50)), list("integer", 50L))
  expect_match(error_of(tabulate(x)), "R needs all 4294967305 elements")
  expect_match(error_of(seq_along(x)), "use seq_len")
  lx_set_memory_limit(2 * lx_live_bytes() + 2^24)
  y <- x
  for (i in 1:50) y[n - i] <- 0
  expect_identical(c(sum(x), sum(y)), c(1275, 0))
  lx_free(x)
  lx_free(y)
})

test_that("an array past 2^32 is serialized in pieces, and has each element in its place", {
  skip_unless_large()
  path <- withr::local_tempfile()
  x <- lx_zeros(n, "uint8")
  x[c(1, 2^31 + 1, n)] <- 1:3
  saveRDS(x, path, compress = FALSE)
  lx_free(x)
  x <- readRDS(path)
  expect_identical(list(sum(x), plain(x[c(1, 2^31 + 1, n)])), list(6, 1:3))
  lx_free(x)
})

test_that("an array past 2^32 is copied through a range, and has each element in its place", {
  skip_unless_large()
  x <- lx_broadcast_to(as_longaxis(0:250, "uint8"), c(251, ceiling(n / 251)))
  flat <- lx_reshape(x, -1)
  part <- flat[1:n]
  lx_free(flat)
  expect_identical(list(length(part), part[2^32 + 6], part[1]), list(4294967305, 128L, 0L))
  lx_free(part)
})

test_that("a mapped file passes 2^32", {
  skip_unless_large()
  path <- withr::local_tempfile()
  connection <- file(path, "wb")
  seek(connection, n - 1, rw = "write")
  writeBin(as.raw(7), connection)
  close(connection)
  x <- round_trip(lx_load_raw(path, "uint8", mode = "map"))
  expect_identical(list(length(x), as.vector(tail(x, 2))), list(n, c(0L, 7L)))
})

test_that("a filled GiB is made and dropped 64 times within a budget of 4", {
  skip_unless_large()
  local_memory_limit(2^32)
  for (i in 1:64) x <- lx_full(2^30, i, "int8")
  expect_identical(x[2^30], 64L)
})

test_that("chains on a mapped matrix with a code pass 2^32, in 64 MiB", {
  skip_unless_large()
  rows <- 2^20 + 1
  columns <- 2^12
  path <- withr::local_tempfile()
  connection <- file(path, "wb")
  # Each column starts with a 1, and the last ends with a 1 and the code.
  for (place in c(rows * (seq_len(columns) - 1), rows * columns - 2)) {
    seek(connection, place, rw = "write")
    writeBin(as.raw(1), connection)
  }
  writeBin(as.raw(255), connection)
  close(connection)
  g <- lx_load_raw(path, "int8", c(rows, columns), mode = "map")
  lx_na_code(g) <- -1
  gc()
  local_memory_limit(lx_live_bytes() + 2^26)
  expect_identical(colSums(g == 1, na.rm = TRUE), c(rep(1, columns - 1), 2))
  scores <- scale(g) %*% c(rep(0, columns - 1), 1)
  last <- scale(c(1, rep(0, rows - 3), 1, NA))
  expect_equal(plain(scores), last[, , drop = FALSE], ignore_attr = TRUE)
})
