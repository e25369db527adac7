# Results that are deferred have base R's values, and take no memory.

genotypes <- withr::with_seed(1, matrix(sample(c(0:2, NA), 2^21, TRUE, c(5, 3, 2, 1)), 2^12))
complete <- replace(genotypes, is.na(genotypes), 0L)
weights <- seq_len(ncol(genotypes)) / 64

mapped <- function(values, mode = "map", test = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".npy", .local_envir = test)
  lx_save(as_longaxis(values, "int8", na_code = -1), path)
  lx_load(path, mode)
}

test_that("chains on a mapped file with a code need less room than one result", {
  g <- mapped(genotypes)
  gc()
  before <- lx_live_bytes()
  narrow <- list(g == 1, is.na(g), 2L - g, g > 0 & g < 2)
  expect_lt(lx_live_bytes() - before, length(g) / 4)
  local_memory_limit(before + 3 * length(g))
  for (code in expression(
    colSums(g == 1, na.rm = TRUE), rowSums(is.na(g)), colMeans(2L - g), sum(g > 0 & g < 2),
    colSums(scale(g)^2, na.rm = TRUE), ifelse(is.na(g), 0, scale(g)) %*% weights,
    rowMeans(sweep(g, 2, weights, "*"), na.rm = TRUE), crossprod(g / 2, rep(1, nrow(g))),
    sd(g * 1.5, na.rm = TRUE)
  )) {
    expect_equal(plain(eval(code)), eval(code, list(g = genotypes)), label = deparse1(code))
  }
})

test_that("a product is NA in the lines that meet a code, and only there", {
  values <- replace(complete[1:40, 1:6], c(3, 90), NA)
  g <- mapped(values)
  expect_identical(plain(g %*% weights[1:6]), values %*% weights[1:6])
  expect_identical(plain(crossprod(g)), crossprod(values))
  expect_identical(plain(tcrossprod(g, g[1:2, ])), tcrossprod(values, values[1:2, ]))
})

test_that("the lines with NA are found whether the code lies below, among or above the values", {
  values <- replace(complete * 4L - 4L, c(3, 2^12 + 90, 2^21), NA)
  for (code in c(-128, -5, -1, 1, 5, 127)) {
    g <- as_longaxis(values, "int8", na_code = code)
    expect_identical(plain(g %*% weights), values %*% weights, label = code)
    expect_identical(plain(rep(1, nrow(g)) %*% g), t(colSums(values)), label = code)
  }
})

test_that("a result keeps its values when its input is assigned to", {
  for (g in list(as_longaxis(genotypes, "int8", na_code = -1), mapped(genotypes, "map_writable"))) {
    results <- list(g * 2, g == 1, ifelse(g > 1, -1, g))
    lx_assign(g, list(), 0)
    wanted <- list(genotypes * 2, genotypes == 1, ifelse(genotypes > 1, -1, genotypes))
    expect_identical(lapply(results, plain), wanted)
  }
})

test_that("a result of a writable mapping takes no more than its own room", {
  g <- mapped(genotypes, "map_writable")
  gc()
  local_memory_limit(lx_live_bytes() + 9 * length(g))
  expect_identical(sum(g / 2, na.rm = TRUE), sum(genotypes / 2, na.rm = TRUE))
})

test_that("a result keeps its values when R writes to its input's memory", {
  x <- lx_ones(2^18)
  expect_true(identical(x, x + 0))  # which asks for a pointer to write through
  y <- x * 2
  x[1] <- 5
  expect_identical(c(sum(y), sum(x)), c(2^19, 2^18 + 4))
})

test_that("ifelse, sweep and scale give base R's values, types and names", {
  expect_like_base(
    samples(),
    ifelse(x > 0, x, -1L), ifelse(x, 1.5, NA), ifelse(is.na(x), 0, x), ifelse(x > 0, 1:4, 1:5),
    ifelse(x > 1000, stop("not taken"), 2L), ifelse(x == x, TRUE, 0.5), ifelse(x > 0, "a", "b"),
    ifelse(x > NA, 1, 2), sweep(x, 1, 1:4), sweep(x, 2, c(0.5, NA, 2), "*"), sweep(x, 2, 3L, `>`),
    sweep(x, 2:1, matrix(1:12, 3), pmax), sweep(x, 1, 1:2)
  )
  expect_like_base(
    c(samples(), samples(5)),
    scale(x), scale(x, FALSE), scale(x, scale = FALSE), scale(x, FALSE, FALSE),
    scale(x, seq_len(NCOL(x)), rep(2, NCOL(x))), scale(scale(x, scale = FALSE), FALSE),
    exactly = FALSE
  )
  named <- matrix(c(1, 4, 2, 8), 2, dimnames = list(who = c("a", "b"), what = c("u", "v")))
  expect_like_base(
    list(sample_of(named)),
    sweep(x, "what", 1:2), ifelse(x > 1, x, 0), attr(scale(x), "scaled:center"), dimnames(scale(x))
  )
  expect_error(scale(as_longaxis(named), 1:3), "center has 3 values, but x has 2 columns")
})
