properties <- function(x) {
  list(plain(x), lx_dtype(x), lx_na_code(x), lx_shape(x), typeof(x), attr(x, "unit"))
}

test_that("serializing keeps the elements, the type and the attributes", {
  named <- structure(as_longaxis(stats::setNames(1:100, 101:200), "uint8"), unit = "cm")
  arrays <- c(
    lapply(c(samples(c(8, 5)), corner_cases()), `[[`, "ours"),
    list(named, rev(named), order(named), named > c(NA, 50), lx_ones(numeric(), "bfloat16")),
    list(lx_broadcast_to(as_longaxis(1:2), c(2, 3)), as_longaxis(bit64::as.integer64(c(NA, 2^62))))
  )
  for (copy in list(round_trip(arrays), unserialize(serialize(arrays, NULL, ascii = TRUE)))) {
    expect_identical(lapply(copy, properties), lapply(arrays, properties))
  }
  expect_identical(plain(unserialize(serialize(named, NULL, version = 2))), plain(named))
})

test_that("arrays that differ have serial forms that differ, and equal ones do not", {
  bytes <- function(values) serialize(as_longaxis(values), NULL)
  expect_false(identical(bytes(1:3), bytes(3:1)))
  expect_identical(bytes(1:3), bytes(1:3))
})

test_that("a forked child can return an array", {
  x <- as_longaxis(c(a = 2, b = NA), "int8")
  results <- parallel::mclapply(1:2, function(i) x * i, mc.cores = 2)
  expect_identical(lapply(results, plain), list(c(a = 2L, b = NA), c(a = 4L, b = NA)))
})

test_that("a workspace comes back in a fresh process, which loads the package", {
  paths <- file.path(withr::local_tempdir(), c("a.npy", "gone.npy", "a.RData"))
  output_of(arguments = paths, {
    paths <- commandArgs(TRUE)
    for (path in paths[1:2]) longaxis::lx_save(1:4, path)
    mapped <- longaxis::lx_load(paths[1], "map")
    gone <- longaxis::lx_load(paths[2], "map")
    x <- longaxis::as_longaxis(c(5L, NA), "int8")
    save.image(paths[3])
  })
  unlink(paths[2])
  output <- output_of(arguments = paths[3], {
    load(commandArgs(TRUE))
    outcome <- tryCatch(sum(gone), longaxis_io = function(error) "gone")
    cat(sum(mapped), x, length(gone), outcome, fill = TRUE)
  })
  expect_identical(output, "10 5 NA 4 gone")
})

test_that("a mapped array keeps its file, and not its elements", {
  paths <- file.path(withr::local_tempdir(), c("a.npy", "b.safetensors", "c.bin"))
  created <- lx_create_file(paths[1], c(20, 300), "int8", na_code = 4)
  created[] <- 1:6
  colnames(created) <- rep(c("u", "v"), 150)
  lx_save_all(list(a = 1:2, b = diag(2)), paths[2])
  writeBin(as.raw(1:7), paths[3])
  raw <- lx_load_raw(paths[3], "uint8", c(2, -1), "row_major", offset = 1, mode = "map")
  expect_identical(as.array(raw), matrix(2:7, 2, byrow = TRUE))
  arrays <- c(
    list(created, t(created), lx_slice(created, list(2, 3:1)), lx_load(paths[1], "map"), raw),
    list(rev(created), lx_diagonal(raw, 1), lx_load(paths[2], "map", member = "b")),
    lx_load_all(paths[2], "map")
  )
  expect_lt(length(serialize(rev(created), NULL)), length(created) / 4)
  restored <- round_trip(round_trip(arrays))
  expect_identical(lapply(restored, properties), lapply(arrays, properties))
  expect_identical(lapply(restored, lx_is_read_only), lapply(arrays, lx_is_read_only))
  restored[[1]][1] <- 9
  expect_identical(created[[1]], 9L)
})

test_that("a mapped array is an error to use once its file has been replaced", {
  path <- withr::local_tempfile()
  other <- withr::local_tempfile()
  lx_save(4:6, other)
  replacements <- expression(
    lx_save(4:6, path), unlink(path) + file.copy(other, path),
    file.copy(other, path, overwrite = TRUE)
  )
  for (mode in c("map", "map_writable")) {
    # What is written into the same file is a change, which a writable mapping is there for.
    for (replacement in replacements[if (mode == "map") 1:3 else 1:2]) {
      lx_save(1:3, path)
      x <- lx_load(path, mode)
      bytes <- serialize(x, NULL)
      lx_free(x)
      Sys.sleep(0.02) # a file's times advance by the kernel's tick
      eval(replacement)
      expect_match(error_of(sum(unserialize(bytes))), "changed or replaced")
      expect_match(error_of(c(0, round_trip(unserialize(bytes)))), "changed or replaced")
    }
  }
})

test_that("a mapping whose file has gone already is saved with its elements", {
  path <- withr::local_tempfile()
  lx_save(1:3, path)
  x <- lx_load(path, "map")
  lx_save(4:6, path)
  expect_identical(plain(round_trip(x)), 1:3)
})
