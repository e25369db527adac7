# A string as R serializes it: its length in bytes, and then those.
serialized_string <- function(text) {
  c(writeBin(nchar(text, "bytes"), raw(), endian = "big"), charToRaw(text))
}

# Reads an RDS file as if it had recorded the path `to` instead of `from`.
read_relocated <- function(rds, from, to) {
  bytes <- memDecompress(readBin(rds, "raw", file.size(rds)), "gzip")
  recorded <- serialized_string(from)
  start <- grepRaw(recorded, bytes, fixed = TRUE, all = TRUE)
  stopifnot(length(start) == 1)
  after <- bytes[-seq_len(start - 1 + length(recorded))]
  unserialize(c(bytes[seq_len(start - 1)], serialized_string(to), after))
}

test_that("a mapped view that release 1.0 saved comes back with its NA code", {
  view <- read_relocated(
    test_path("fixtures", "1.0", "view.rds"),
    from = "/tmp/longaxis/genotypes.npy", # nolint: absolute_path_linter.
    to = normalizePath(test_path("fixtures", "1.0", "genotypes.npy"))
  )
  expect_identical(as.array(view), matrix(c(NA, 5L, 125L, 80L), 2))
  expect_identical(lx_dtype(view), "int8")
  expect_equal(lx_na_code(view), -1)
  expect_true(lx_is_read_only(view))
  expect_equal(mean(view, na.rm = TRUE), 70)
  expect_identical(list(length(view), is.numeric(view), view[2, 2]), list(4L, TRUE, 80L))
  expect_identical(plain(round_trip(view * 2L)), matrix(c(NA, 10L, 250L, 160L), 2))
  expect_identical(c(0L, as_longaxis(view)), c(0L, NA, 5L, 125L, 80L))
  copy <- view
  copy[1] <- 0
  expect_identical(c(copy[1], view[1]), c(0L, NA))
})

test_that("arrays that release 1.1 saved come back with their elements, codes and names", {
  arrays <- readRDS(test_path("fixtures", "1.1", "arrays.rds"))
  genotypes <- rbind(c(a = 0L, b = 5L, c = NA), c(45L, 80L, 125L))
  expect_identical(lapply(arrays, plain), list(genotypes = genotypes, flags = c(TRUE, NA, FALSE)))
  expect_identical(lapply(arrays, lx_dtype), list(genotypes = "int8", flags = "int8"))
  expect_equal(lapply(arrays, lx_na_code), list(genotypes = -1, flags = -128))
})
