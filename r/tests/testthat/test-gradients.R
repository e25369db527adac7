start <- matrix(c(0.9, 0.2, 1.7, 1.1, 0.4, 2.3), 2)

# Compares the gradient of each expression in x with central differences of base R's values.
expect_gradients <- function(...) {
  withr::local_options(longaxis.block_size = 4)
  for (expression in as.list(substitute(list(...)))[-1]) {
    evaluate <- function(x) eval(expression, list(x = x), environment(expect_gradients))
    loss <- function(x) {
      y <- evaluate(x)
      sum(y * sin(seq_len(length(y))), na.rm = TRUE)
    }
    slope <- function(i) {
      step <- replace(0 * start, i, 1e-6)
      (loss(start + step) - loss(start - step)) / 2e-6
    }
    x <- lx_track(lx_copy(start, "row_major"))
    expected <- matrix(vapply(seq_along(start), slope, 0), nrow(start))
    found <- as.matrix(lx_grad(loss(x), x))
    expect_equal(found, expected, tolerance = 1e-6, label = deparse1(expression))
  }
}

test_that("a gradient is written as R code", {
  x <- lx_track(c(1, 2, 3))
  y <- sum(x * x)
  expect_identical(list(lx_is_tracked(y), lx_shape(y), as.numeric(y)), list(TRUE, numeric(), 14))
  expect_output(print(y), "tracked")
  expect_example(lx_grad(y, x), c(2, 4, 6))
  b <- lx_track(2)
  gradients <- lx_grad(lx_sum(x * b), list(x = x, b = b))
  expect_identical(lapply(gradients, plain), list(x = c(2, 2, 2), b = 6))
  expect_error(lx_grad(y, list(x, lx_ones(2))), "array 2 of inputs is not tracked")
})

test_that("a cotangent is aligned from the first axis", {
  x <- lx_track(start)
  expect_example(lx_grad(x * 2, x, c(1, 10)), matrix(c(2, 20), 2, 3))
  expect_example(lx_grad(sum(x), x, 3), matrix(3, 2, 3))
})

test_that("gradients pass through arithmetic and the Math group", {
  expect_gradients(
    -x / (x + 1L), x - rowMeans(x), x^2, x^x, 2^x, x %% 0.7, abs(x - 1), x * sign(x - 1),
    x + round(x / 7, 1) * floor(x), sqrt(x), log(x, 3), lgamma(x), cumsum(x), cumprod(x), diff(x),
    pmax(x, 1), x * (x > 1), exp(x - c(0, Inf))
  )
})

test_that("gradients pass through subscripts and rearrangements", {
  expect_gradients(
    x[2] * x[1, 3], x[[4]], x[], x[2:5], x[-3], x[c(5, 5, 1)], x[x > 1], x[, -2], x[c(2, NA)],
    x[2:1, c(3, 1, 2)], x[cbind(1:2, 2:3)], t(x), aperm(x), rev(x), `dim<-`(x, c(3, 2)), head(x, 1),
    rep(x, 2, each = 2), c(x, 1L, x), cbind(x, 1:2), rbind(1, x), sort(x), unique(c(x)), na.omit(x)
  )
})

test_that("gradients pass through summaries and products", {
  expect_gradients(
    sum(x, 1, x), prod(x), max(x), min(x, 5), range(x), mean(x), mean(x, trim = 0.2), colSums(x),
    sd(x), var(t(x)), var(x[1, ], x[2, ]), median(x), quantile(x, c(0.3, 1), names = FALSE),
    x %*% t(x), 1:2 %*% x, crossprod(x), outer(x[1, ], x[, 2]), outer(x, 1:2, "/"),
    cummax(x), cummin(x), cor(t(x)), cov(t(x), x[1, ]), rowsum(t(x), c(1, 2, 1)), svd(x)$d,
    solve(x[, 1:2]), solve(x[, 1:2], x[, 3]), chol(tcrossprod(x))
  )
})

test_that("gradients pass over missing data, and back to a narrower dtype", {
  x <- lx_track(as_longaxis(c(1, NA, 3), "float32"))
  gradient <- lx_grad(mean(x + 1, na.rm = TRUE) + sum(exp(x[-2] - 1)[1]), x)
  expect_identical(list(lx_dtype(gradient), plain(gradient)), list("float32", c(1.5, 0, 0.5)))
})

test_that("nothing is recorded within lx_no_grad(), even after an error there", {
  x <- lx_track(c(1, 2))
  expect_identical(lx_no_grad(list(sum(x), x[2], lx_is_tracked(x * 2))), list(3, 2, FALSE))
  expect_error(lx_no_grad(stop("halt")), "halt")
  expect_identical(c(lx_is_recording(), lx_no_grad(lx_is_recording())), c(TRUE, FALSE))
  expect_true(lx_is_tracked(x * 2))
  expect_false(lx_no_grad({
    lx_no_grad(x)
    lx_is_tracked(x * 2)
  }))
  expect_example(lx_grad(x * lx_detach(x), x), c(1, 2))
})

test_that("parameters can be updated in place between steps", {
  w <- lx_track(c(0, 0))
  for (step in 1:3) {
    gradient <- lx_grad(sum((w - c(8, 16))^2), w)
    lx_no_grad(w[] <- w - gradient / 4)
  }
  expect_example(w, c(7, 14))
})

test_that("a write is an error at lx_grad(), and never a wrong gradient", {
  x <- lx_track(start)
  for (change in expression(
    data[1] <- 0, data[c(3, 1, 2)] <- 0, data[, c(3, 1, 2)] <- 0, lx_write_bytes(data, raw(8))
  )) {
    data <- as_longaxis(start)
    y <- data * x
    eval(change)
    expect_error(lx_grad(y, x), "changed in place")
  }
  data[c(3, 1, 2)] <- x[1:3]
  expect_error(lx_grad(sum(data) + sum(x), x), "written into")
})

test_that("a write to an array that has another holder leaves older gradients right", {
  x <- lx_track(start)
  data <- as_longaxis(start)
  kept <- data
  y <- data * x
  data[1] <- 0
  expect_example(lx_grad(y, x), start)
})

test_that("so does one by R's own code, once the array has lost its class", {
  w <- lx_track(c(1, 2))
  data <- as_longaxis(c(3, 4))
  loss <- sum(w * data)
  class(data) <- NULL
  data[1] <- 100
  expect_example(lx_grad(loss, w), c(3, 4))
})

test_that("a parameter that has another holder stays tracked, as a variable of its own", {
  w <- lx_track(c(1, 2))
  old <- w
  loss <- sum(w * w)
  lx_no_grad(w[] <- c(4, 7))
  expect_example(lx_grad(sum((w - old)^2), w), c(6, 10))
  expect_example(lx_grad(loss, old), c(2, 4))
  expect_error(lx_grad(loss, w), "changed in place since y was computed")
})

test_that("what has no gradient says so", {
  x <- lx_track(start)
  for (code in expression(as.vector(x), apply(x, 1, sum), gamma(x))) {
    expect_warning(eval(code), class = "longaxis_gradient_dropped")
  }
  for (code in expression(plogis(x), c(0, x), sum(1, x))) {
    expect_error(eval(code), "no gradient passes through this function")
  }
  expect_error(lx_grad(sum(replace(x, 1, 0)), x), "changed in place")
  expect_identical(sprintf("%.1f", sum(x)), "6.6")
  expect_silent(list(format(x), summary(x), all.equal(x, x), as.matrix(lx_detach(x)), table(x)))
})
