plain <- function(x) {
  if (!is_longaxis(x)) {
    return(x)
  }
  if (is.null(dim(x))) stats::setNames(as.vector(x), names(x)) else as.array(x)
}

expect_example <- function(found, expected) {
  if (is.list(expected)) {
    expect_length(found, length(expected))
    return(Map(expect_example, found, expected))
  }
  found <- plain(if (lx_is_tracked(found)) lx_detach(found) else found)
  if (bit64::is.integer64(found)) found <- `dim<-`(as.double(found), dim(found))
  expect_equal(found, expected, tolerance = 1e-14)
}

# Random data in each kind of dtype, with and without NA, and in either layout. Blocks shrink for
# the calling test, so that these small arrays have several.
samples <- function(shape = c(4, 3), test = parent.frame()) {
  withr::local_options(longaxis.block_size = 7, .local_envir = test)
  withr::local_seed(sum(shape), .local_envir = test)
  size <- prod(shape)
  draw <- function(values, missing = NULL) {
    data <- sample(values, size, replace = TRUE)
    if (length(missing) > 0) data[sample(size, length(missing))] <- missing
    if (length(shape) > 1) array(data, shape) else data
  }
  pair <- function(base, order, ...) {
    list(base = base, ours = lx_copy(as_longaxis(base, ...), order))
  }
  list(
    float64 = pair(draw(c(stats::rnorm(9), 0)), "column_major"),
    float64_na = pair(draw(stats::rnorm(9), c(NA, NA)), "row_major"),
    float32 = pair(draw(-20:20 / 4), "row_major", "float32"),
    int8 = pair(draw(c(-128L, 127L, -2:2)), "row_major", "int8"),
    int8_na = pair(draw(c(-3:1, 3:4), c(NA, NA)), "column_major", "int8", na_code = 2),
    int32 = pair(draw(-900:900), "column_major"),
    bool = pair(draw(c(TRUE, FALSE)), "column_major"),
    bool_na = pair(draw(c(TRUE, FALSE), NA), "row_major", na_code = -1)
  )
}

sample_of <- function(base, ...) {
  list(base = base, ours = as_longaxis(base, ...))
}

# Data on which base R has a rule of its own.
corner_cases <- function() {
  list(
    empty = sample_of(numeric()),
    empty_integer = sample_of(integer()),
    single = sample_of(5),
    infinite = sample_of(c(3, -0.2, Inf, 0, -Inf, 2.5)),
    nan = sample_of(c(1, NaN, -2)),
    all_na = sample_of(c(NA_real_, NA)),
    all_coded = sample_of(c(NA_integer_, NA), "uint8", na_code = 255),
    uint32 = sample_of(c(2^32 - 1, 0, 7), "uint32")
  )
}

# expect_equal() takes NA for NaN.
with_nans <- function(code) {
  values <- plain(suppressWarnings(code))
  list(values, is.nan(values))
}

# Evaluates each expression with `x` as base R's data and as ours.
expect_like_base <- function(samples, ..., exactly = TRUE) {
  expressions <- as.list(substitute(list(...)))[-1]
  scope <- parent.frame()
  for (expression in expressions) {
    evaluate <- function(x) plain(eval(expression, list(x = x), scope))
    found <- lapply(samples, function(sample) evaluate(copy_of(sample$ours)))
    expected <- lapply(samples, function(sample) evaluate(sample$base))
    if (identical(found, expected)) {
      succeed()
    } else if (exactly) {
      expect_identical(found, expected, label = deparse1(expression))
    } else {
      expect_equal(found, expected, label = deparse1(expression), tolerance = 1e-12)
    }
  }
}

copy_of <- function(x) {
  lx_copy(x, if (is.unsorted(lx_strides(x))) "row_major" else "column_major")
}

# expect_error() would describe the arrays in the backtrace, which fails again for a dead one.
error_of <- function(code) {
  tryCatch(code, longaxis_error = conditionMessage)
}

local_memory_limit <- function(bytes, test = parent.frame()) {
  gc()
  earlier <- lx_set_memory_limit(bytes)
  withr::defer(lx_set_memory_limit(earlier), test)
}

round_trip <- function(x) {
  path <- withr::local_tempfile()
  saveRDS(x, path)
  readRDS(path)
}

# The lines that a fresh R process prints.
output_of <- function(code, arguments = character(), env = character()) {
  script <- withr::local_tempfile()
  writeLines(deparse(substitute(code)), script)
  rscript <- file.path(R.home("bin"), "Rscript")
  system2(rscript, shQuote(c(script, arguments)), stdout = TRUE, env = env)
}

skip_unless_large <- function() {
  skip_if(Sys.getenv("LONGAXIS_TEST_LARGE") != "true", "needs 12 GiB; set LONGAXIS_TEST_LARGE=true")
}
