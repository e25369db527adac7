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

test_that("an array that is freed is an error to use, and stays so when it is saved", {
  x <- lx_ones(3)
  lx_free(x)
  lx_free(x)
  expect_match(error_of(x + 1), "was freed")
  expect_match(error_of(lx_sum(x)), "was freed")
  expect_match(error_of(c(0, x)), "was freed")
  expect_s3_class(tryCatch(sum(round_trip(x)), error = identity), "longaxis_bad_handle")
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
  m <- matrix(c(3L, NA, 2L, 5L), 2, dimnames = list(c("a", "b"), c("u", "v")))
  x <- as_longaxis(m, "int8")
  lx_save_all(list(a = x), path)
  work <- function(x) {
    copy <- x
    copy["a", ] <- 0:1
    wider <- x > 2
    wider[[1]] <- 0.5
    list(
      copy, wider, t(x) / 2, sqrt(x), x[-(1:1), 2:1], x[x > 2], c(0, x), colSums(x), max(x),
      sort(x), c(x, 1), pt(x, 1), unclass(x) + 1L, drop(x[, 1, drop = FALSE]),
      unserialize(serialize(x, NULL))
    )
  }
  # Compiling under gctorture would take minutes.
  jit <- compiler::enableJIT(0)
  withr::defer(compiler::enableJIT(jit))
  gctorture2(step = as.integer(Sys.getenv("LONGAXIS_TEST_GC_STEP", "25")))
  withr::defer(gctorture(FALSE))
  found <- work(x)
  best <- lx_topk(lx_from_dlpack(lx_to_dlpack(as_longaxis(c(3, 1, 2)))), 2)
  loaded <- unserialize(serialize(lx_load_all(path, "map"), NULL))
  message <- tryCatch(lx_flush(1), error = conditionMessage)
  gctorture(FALSE)
  expect_equal(lapply(found, plain), work(m))
  expect_identical(lapply(best, plain), list(values = c(3, 2), indices = c(1, 3)))
  expect_identical(lapply(loaded, plain), list(a = unname(m)))
  expect_match(message, "must be a longaxis array")
})

test_that("the first array of a process is made safely under gctorture", {
  output <- output_of({
    loadNamespace("longaxis")
    zeros <- longaxis::lx_zeros
    gctorture(TRUE)
    x <- zeros(3)
    gctorture(FALSE)
    cat(x, fill = TRUE)
  })
  expect_identical(tail(output, 1), "0 0 0")
})

test_that("an array that a handler makes outlasts the call that it interrupted", {
  x <- as_longaxis(c(1, -1, 4, 9))
  kept <- list()
  keep <- function(condition) kept[[length(kept) + 1]] <<- x * 2
  suppressWarnings(withCallingHandlers(list(x + 1:3, sqrt(x)), warning = keep))
  try(withCallingHandlers(x[cbind(9)], error = keep), silent = TRUE)
  expect_identical(lapply(kept, plain), rep(list(c(2, -2, 8, 18)), 3))
})

test_that("arrays outlive the namespace", {
  output <- output_of({
    x <- longaxis::lx_ones(3)
    unloadNamespace("longaxis")
    suppressMessages(loadNamespace("longaxis"))
    cat(longaxis::lx_sum(unserialize(serialize(x, NULL))), fill = TRUE)
  })
  expect_identical(output, "3")
})

test_that("settings can be read and changed", {
  earlier <- lx_set_threads(1)
  expect_identical(lx_set_threads(earlier), 1)
  expect_true(lx_version() >= "1.0.0")
  expect_identical(lx_device_describe("cpu")$total_bytes, lx_memory_limit())
  expect_identical(lx_device(lx_zeros(1, device = "cpu")), "cpu")
})
