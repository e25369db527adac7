# The value, which of it is NaN, and the warnings; or else the error.
outcome <- function(code) {
  warnings <- character()
  note <- function(condition) {
    warnings <<- c(warnings, conditionMessage(condition))
    invokeRestart("muffleWarning")
  }
  tryCatch(
    list(with_nans(withCallingHandlers(code, warning = note)), warnings),
    error = conditionMessage
  )
}

uses <- c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise")
measures <- withr::with_seed(1, matrix(stats::rnorm(60), 12))
dimnames(measures) <- list(letters[1:12], LETTERS[1:5])

# ---- cov and cor ----

test_that("cov, cor and var give base R's values for each use and method", {
  data <- c(samples(c(9, 3)), list(sample_of(measures), sample_of(measures + 1e6)))
  for (use in uses) {
    for (method in c("pearson", "spearman")) {
      expect_like_base(
        data,
        outcome(cov(x, use = use, method = method)), outcome(cor(x, NULL, use, method)),
        outcome(cor(x, x[, 3:2], use, method)), outcome(cor(x[, 1], x[, 2], use, method)),
        outcome(cov(seq_len(nrow(x))^2, x, use, method)),
        exactly = FALSE
      )
    }
    expect_like_base(
      data, outcome(var(x, use = use)), outcome(var(x[, 1], use = use)),
      exactly = FALSE
    )
  }
  expect_like_base(data, cor(x, method = "kendall"), exactly = FALSE)
})

test_that("cov and cor have base R's rules for constants, infinities and too few rows", {
  data <- lapply(list(
    cbind(1:3, 2, c(3, 1, 4)), cbind(c(1, NA, 2), 0.1, c(NaN, 1, 4)), cbind(c(1, Inf, 2), 3:1),
    cbind(c(1, NA), c(NA, 1)), cbind(1, 2), cbind(c(1, 1, 2), c(5, 6, NA)), matrix(0, 0, 2)
  ), sample_of)
  for (use in uses) {
    expect_like_base(
      data,
      outcome(cov(x, use = use)), outcome(cor(x, use = use)), outcome(cor(x, x, use = use)),
      exactly = FALSE
    )
  }
  expect_like_base(
    data[1],
    outcome(cor(x[, 1])), outcome(cov(x, 1:2)), outcome(cor(x, use = "some")),
    cor(x[, -2], data.frame(u = c(1, 5, 2)))
  )
})

test_that("a tall matrix is never copied", {
  rows <- matrix(c(0L, 1L, 2L, NA, 2L, 1L, 1L, 0L), 4)
  x <- lx_tile(as_longaxis(rows, "int8", na_code = -1), c(2^23, 1))
  local_memory_limit(lx_live_bytes() + 3 * 2^26)
  expect_equal(cor(x, use = "complete.obs"), stats::cor(rows, use = "complete.obs"))
  sums <- rowsum(rows, rows[, 2], na.rm = TRUE)
  expect_identical(rowsum(x, x[, 2], na.rm = TRUE), sums * 8388608L)
})

# ---- Decompositions ----

# Vectors are known only up to their sign.
unsigned <- function(result) {
  vectors <- intersect(names(result), c("u", "v", "rotation", "x"))
  replace(result, vectors, lapply(result[vectors], abs))
}

test_that("svd gives base R's values, shapes and errors", {
  data <- list(
    sample_of(measures), sample_of(t(measures)), sample_of(round(measures * 8), "float32")
  )
  expect_like_base(
    data,
    unsigned(svd(x)), unsigned(svd(x, nu = 2, nv = 0)), svd(x, 0, 0), unsigned(svd(x[, 1])),
    lapply(svd(x, nrow(x), ncol(x)), dim), with(svd(x), u %*% (d * t(v))),
    outcome(svd(x / 0)), outcome(svd(x[0, ])),
    exactly = FALSE
  )
  expect_error(svd(as_longaxis(matrix(c(1L, NA), 2, 2), "int8", -1)), "infinite or missing")
})

test_that("solve and chol give base R's values, names and errors", {
  square <- crossprod(measures)
  skewed <- `rownames<-`(square + upper.tri(square) / 4, letters[1:5])
  hilbert <- 1 / base::outer(1:14, 0:13, "+")
  data <- list(sample_of(square), sample_of(skewed), sample_of(unname(round(square)), "int8"))
  expect_like_base(
    data,
    solve(x), solve(x, 1:5), solve(x, x[, 1:2]), solve(x, cbind(one = rep(1, 5))), chol(x),
    chol(x, pivot = TRUE), outcome(chol(-x)), outcome(solve(x * 0)), outcome(solve(x, 1:4)),
    outcome(solve(x[, 1:2])), outcome(chol(x[, 1:2])), is.na(solve(x, c(1:4, NA))),
    exactly = FALSE
  )
  expect_like_base(
    list(sample_of(hilbert), sample_of(matrix(c(2L, NA, NA, 3L), 2), "int8", na_code = 1)),
    outcome(solve(x)), outcome(chol(x))
  )
})

test_that("prcomp gives base R's object", {
  data <- list(
    sample_of(measures), sample_of(t(measures)[, 1:6] * 4),
    sample_of(unname(round(measures * 9)), "int8")
  )
  expect_like_base(
    data,
    unsigned(prcomp(x, rank. = 4)), unsigned(prcomp(x, scale. = TRUE, rank. = 2)),
    unsigned(prcomp(x, FALSE, center = FALSE, scale. = seq_len(ncol(x)), tol = 0.3)),
    summary(prcomp(x, rank. = 2))$importance, abs(predict(prcomp(x, rank. = 3), x[2:3, ])),
    outcome(prcomp(x * 0, scale. = TRUE)), outcome(prcomp(x * NA)),
    exactly = FALSE
  )
})

test_that("a constant column has no spread, even if its sum is rounded", {
  data <- lapply(c(3, 100, 1000), function(rows) {
    sample_of(cbind(sqrt(seq_len(rows)), matrix(c(0.1, 1 / 3, 0.7, 1e6 + 0.1), rows, 4, TRUE)))
  })
  expect_like_base(
    data, with_nans(scale(x)), outcome(prcomp(x[, 1:2], scale. = TRUE)),
    exactly = FALSE
  )
})

test_that("the scores of prcomp keep the name of the rows' axis", {
  named <- `dimnames<-`(measures, list(person = letters[1:12], measure = LETTERS[1:5]))
  expect_like_base(list(sample_of(named)), lapply(prcomp(x, rank. = 2), dimnames))
})

test_that("a few components of a large matrix are found without the others", {
  withr::local_seed(1)
  noise <- function(rows, columns) matrix(stats::rnorm(rows * columns), rows)
  values <- noise(1500, 3) %*% (noise(3, 320) * 3:1) + noise(1500, 320)
  colnames(values) <- paste0("v", 1:320)
  x <- as_longaxis(values)
  ours <- prcomp(x, scale. = TRUE, rank. = 3)
  theirs <- prcomp(values, scale. = TRUE, rank. = 3)
  expect_s3_class(ours, "prcomp")
  expect_equal(ours$sdev, theirs$sdev[1:3])
  parts <- c("rotation", "center", "scale", "x")
  expect_equal(unsigned(ours[parts]), unsigned(theirs[parts]), tolerance = 1e-6)
  expect_equal(summary(ours)$importance, summary(theirs)$importance[, 1:3])
  expect_equal(predict(ours, x[, 320:1]), ours$x, tolerance = 1e-6)
  expect_equal(predict(ours, values[1:2, ]), ours$x[1:2, ], tolerance = 1e-6)
  expect_output(print(summary(ours)), "Cumulative Proportion")
  expect_output(print(ours), "Rotation (n x k) = (320 x 3)", fixed = TRUE)
})

# ---- Groups, ranks and runs ----

test_that("rowsum gives base R's values, names and types", {
  data <- c(samples(c(30, 2)), list(sample_of(cbind(u = 1:30, v = 2L))))
  numbers <- rep_len(c(7, 2.5, 7, NA, -1), 30)
  for (group in list(numbers, rep_len(c("b", "a"), 30), factor(numbers, c(7, 3, 2.5, -1)))) {
    expect_like_base(
      data,
      outcome(rowsum(x, group)), outcome(rowsum(x[, 1], group, reorder = FALSE, na.rm = TRUE)),
      exactly = FALSE
    )
  }
  expect_like_base(
    data,
    outcome(rowsum(x, x[, 2])), outcome(rowsum(x, x[, 1] > 0, FALSE, TRUE)),
    outcome(rowsum(x, 1:3)), outcome(typeof(rowsum(x, rep(1:2, 15))) == "integer"),
    exactly = FALSE
  )
})

test_that("rank and rle give base R's values, names and types", {
  named <- c(a = 2, b = NA, c = 2, d = 2, e = NaN, f = -1)
  data <- c(samples(20), corner_cases(), list(sample_of(named)))
  for (ties in c("average", "first", "last", "min", "max")) {
    expect_like_base(
      data[names(data) != "all_na" & names(data) != "all_coded"],
      rank(x, ties.method = ties), rank(x, FALSE, ties), rank(x, NA, ties), rank(x, "keep", ties)
    )
  }
  expect_like_base(samples(c(4, 3)), rank(x), outcome(rle(x)))
  expect_like_base(data, withr::with_seed(1, rank(x, ties.method = "random")))
  expect_like_base(data, rle(x), rle(sort(x, na.last = TRUE)), rle(x > 0))
})

# ---- The lx_* functions ----

test_that("the operators of an analysis never take a code for a number", {
  values <- c(NA, 4L, NA, NA, 1L, 7L)
  x <- as_longaxis(values, "int8", na_code = 2)
  m <- as_longaxis(cbind(values, 6:1, deparse.level = 0), "int8", na_code = -1)
  keys <- c(1, 1, 2, 2, 3, 3)
  for (code in expression(
    lx_cov(m), lx_cov(1:6, x), lx_corrcoef(m), lx_lstsq(m, 1:6), lx_lstsq(diag(6), x), lx_svd(m),
    lx_truncated_svd(m, 1), lx_nearest(c(1, 2), m, 1), lx_solve(diag(6), x), lx_qr(m), lx_rank(x),
    lx_reduce_by(x, keys, "sum"), lx_reduce_segments(x, c(0, 6), "max"), lx_rolling(x, 2, "min"),
    lx_cummax(x), lx_cummin(x), lx_add_ranges(x, 1, 2), lx_cov(m, 1:6, skip = -1),
    lx_rolling(x, 2, "max", skip = NA, dtype = "float64"),
    lx_cummax(x, skip = NA, out = lx_zeros(6))
  )) {
    expect_match(error_of(eval(code)), "has a missing-value code", label = deparse1(code))
  }
  expect_match(error_of(lx_reduce_by(1:6, x, "sum")), "keys has NA")

  y <- c(2, 2, 5, 1, -1, NA)
  expect_example(lx_cov(x, y, skip = NA), stats::cov(values, y, use = "pairwise"))
  expect_example(lx_cov(y, m, skip = NA), c(stats::cov(y, plain(m), use = "pairwise")))
  expect_example(lx_cov(m, x, skip = NA), c(stats::cov(plain(m), values, use = "pairwise")))
  expect_equal(plain(lx_lstsq(m, y, skip = NA)$solution), unname(coef(lm(y ~ plain(m) - 1))))
  expect_example(lx_reduce_by(x, keys, "max", skip = NA), c(4, NA, 7))
  expect_example(lx_reduce_segments(x, c(0, 2, 4), "min", skip = NA), c(4, NA))
  wide <- as_longaxis(values, "int64", na_code = 2)
  expect_example(lx_reduce_by(wide, keys, "count", skip = NA), c(1, 0, 2))
  expect_example(lx_rolling(x, 2, "max", skip = NA), c(4, 4, NA, 1, 7))
  expect_example(lx_rolling(wide, 2, "count", skip = NA), c(1, 1, 0, 1, 2))
  expect_example(lx_cummax(x, skip = NA), c(NA, 4, 4, 4, 4, 7))
  expect_example(lx_cummin(x, skip = NA, dtype = "int8"), c(NA, 4, 4, 4, 1, 1))
  expect_example(lx_rank(x, skip = NA), c(NA, 2, NA, NA, 1, 3))
  expect_example(lx_rank(c(3, NA, 1), method = "min"), c(2, NA, 1))
  expect_example(lx_run_lengths(x, skip = NA), list(values = values, lengths = rep(1, 6)))
  expect_example(lx_nearest(c(0, 0), rbind(NaN, 1:2), 2)$indices, c(2, NA))
})
