endless <- function() lx_broadcast_to(lx_ones(2^10, "int8"), c(2^10, 2^34))

test_that("dropped arrays and tensors are freed under pressure", {
  local_memory_limit(2^25)
  for (i in 1:16) last <- lx_from_dlpack(lx_to_dlpack(lx_full(2^23, i, "int8")))
  for (i in 1:8) lx_to_dlpack(lx_ones(2^23, "int8"))
  expect_identical(sum(last), 16 * 2^23)
})

test_that("so are dropped arrays that have spilled", {
  local_memory_limit(2^20)
  lx_set_spill_directory(tempdir())
  withr::defer(lx_set_spill_directory(NULL))
  for (i in 1:8) last <- lx_ones(2^22, "int8")
  expect_gte(lx_spilled_bytes(), 2^22)
  expect_lte(lx_spilled_bytes(), 3 * 2^22)
})

test_that("work in blocks needs little memory", {
  x <- lx_broadcast_to(as_longaxis(c(0L, 2L, NA, 1L), "int8", na_code = 9), c(4, 2^22))
  local_memory_limit(2^26)
  expect_equal(sd(x, na.rm = TRUE), sqrt(2^23 / (3 * 2^22 - 1)))
})

test_that("an array that is freed, deserialized or forged is an error", {
  x <- lx_ones(3)
  expect_match(error_of(sum(round_trip(x))), "serializing does not keep")
  expect_s3_class(tryCatch(sum(round_trip(x)), error = identity), "longaxis_bad_handle")
  lx_free(x)
  lx_free(x)
  expect_match(error_of(x + 1), "was freed")
  expect_match(error_of(lx_sum(x)), "was freed")
  expect_match(error_of(length(structure(1, class = "longaxis"))), "must be a longaxis array")
})

test_that("Ctrl-C stops a call, and the next one works", {
  ready <- withr::local_tempfile()
  x <- endless()
  child <- parallel::mcparallel(tryCatch(
    {
      # Where the signal is ignored, this fails the test, which would otherwise hang.
      setTimeLimit(elapsed = 60)
      file.create(ready) && sum(x)
    },
    interrupt = function(signal) sum(lx_ones(2^22))
  ))
  while (!file.exists(ready)) Sys.sleep(0.05)
  Sys.sleep(0.2)
  tools::pskill(child$pid, tools::SIGINT)
  expect_identical(parallel::mccollect(child)[[1]], 2^22)
})

test_that("a call heeds a time limit", {
  withr::defer(setTimeLimit())
  limited <- function(code) {
    setTimeLimit(elapsed = 0.2)
    code
  }
  expect_match(tryCatch(limited(sum(endless())), error = conditionMessage), "time limit")
})

test_that("a long call shows progress, but only when asked to or interactive", {
  skip_if(interactive(), "progress is on by default here")
  threads <- lx_set_threads(1)
  withr::defer(lx_set_threads(threads))
  x <- lx_broadcast_to(lx_ones(2^10), c(2^10, 2^20))
  shown <- function() toString(utils::capture.output(invisible(sum(x)), type = "message"))
  expect_identical(shown(), "")
  expect_match(withr::with_options(list(longaxis.progress_delay = 0), shown()), "sum: +[0-9]+%")
})

test_that("forked children can compute after their parent has", {
  x <- lx_ones(2^22)
  expect_identical(sum(x), 2^22)
  expect_identical(parallel::mclapply(1:2, function(i) sum(x * i), mc.cores = 2), list(2^22, 2^23))
})

test_that("the package can first be loaded in a forked child", {
  output <- output_of({
    sums <- parallel::mclapply(1:2, function(i) sum(longaxis::lx_full(2^22, i)), mc.cores = 2)
    writeLines(format(unlist(sums)))
  })
  expect_identical(output, c("4194304", "8388608"))
})

test_that("the native code is clean under gctorture", {
  path <- withr::local_tempfile(fileext = ".safetensors")
  x <- as_longaxis(c(3, 1, 2))
  lx_save_all(list(a = x), path)
  gctorture2(step = 50)
  withr::defer(gctorture(FALSE))
  best <- lx_topk(lx_from_dlpack(lx_to_dlpack(x)), 2)
  loaded <- lx_load_all(path)
  message <- tryCatch(lx_flush(1), error = conditionMessage)
  gctorture(FALSE)
  expect_identical(lapply(best, plain), list(values = c(3, 2), indices = c(1, 3)))
  expect_identical(lapply(loaded, plain), list(a = c(3, 1, 2)))
  expect_match(message, "must be a longaxis array")
})

test_that("settings can be read and changed", {
  earlier <- lx_set_threads(1)
  expect_identical(lx_set_threads(earlier), 1)
  expect_true(lx_version() >= "1.0.0")
  expect_identical(lx_device_describe("cpu")$total_bytes, lx_memory_limit())
  expect_identical(lx_device(lx_zeros(1, device = "cpu")), "cpu")
})
