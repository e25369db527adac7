vector <- c(b = 2, a = NA, d = 4, c = 1)
labelled <- matrix(c(5L, 1L, NA, 2L, 7L, 3L), 2)
dimnames(labelled) <- list(id = c("p", "q"), snp = c("u", "v", "w"))
vectors <- list(sample_of(vector))
matrices <- list(
  sample_of(labelled), sample_of(labelled, "int8"), sample_of(`rownames<-`(labelled, NULL)),
  sample_of(`colnames<-`(unname(labelled), c("u", "v", "w")))
)

test_that("names come in with the data, and go out with it", {
  expect_like_base(
    c(vectors, matrices),
    x, names(x), dimnames(x), as.matrix(x), as.array(x), as.list(x), as.data.frame(x), unname(x)
  )
  expect_identical(dimnames(as_longaxis(datasets::cars)), list(NULL, c("speed", "dist")))
  x <- as_longaxis(labelled)
  for (copy in list(lx_copy(x), as_longaxis(x, "float32"), `lx_na_code<-`(x, 9), round_trip(x))) {
    expect_identical(dimnames(copy), dimnames(labelled))
  }
  expect_output(print(x), "snp\nid +u +v +w\n +p +5")
})

test_that("names serve as subscripts, and follow through `[`", {
  expect_like_base(
    vectors,
    x["d"], x[["d"]], x[c("c", "b", "c")], x[2], x[-1], x[x > 1], x[c(1, NA)], x[0], x[],
    x[order(x)], `[<-`(x, c("d", "a"), value = 0), `[[<-`(x, "c", value = 9)
  )
  expect_like_base(
    matrices,
    x[, "v"], x[2, "v"], x[[2, "v"]], x[1, ], x[, c("w", "u")], x[-1, , drop = FALSE], x[3], x[2:4],
    x[x[, 1] > 1, -2], x[0, ], x[, 2:3][, 1], `[<-`(x, TRUE, "w", value = 8:9)
  )
  expect_like_base(matrices[1:2], x[cbind(c("q", "p"), c("u", "w"))], x["q", "w"])
  expect_identical(colnames(as_longaxis(labelled)[, lx_range(by = -2)]), c("w", "u"))
  expect_error(as_longaxis(labelled)["p", "z"], 'name "z"', class = "longaxis_out_of_range")
})

test_that("names follow through arithmetic, rearranging and summaries", {
  expect_like_base(
    c(vectors, matrices),
    x + 1, 2 * x, x - unname(x), unname(x) > x, -x, !x, x^2, x %% 2L, sqrt(x), round(x / 3, 1),
    abs(x), is.na(x), is.finite(x), cumsum(x), t(x), rev(x), sort(x), c(x, e = 1), c(k = x),
    rep(x, 2), head(x, 1), tail(x, 1), diff(x), which(x > 1), which.max(x), pmax(x, 2), pmin(2, x),
    outer(x, x), cbind(x, 1), rbind(x, last = 0), cbind(a = x, b = x), crossprod(x), tcrossprod(x),
    x %*% t(x), which(x > 1, useNames = FALSE), c(x, NULL, x),
    attr(na.omit(x), "na.action"), summary(x),
    exactly = FALSE
  )
  expect_like_base(
    matrices,
    rowSums(x), colMeans(x, na.rm = TRUE), aperm(x), var(x), which(x > 1, arr.ind = TRUE),
    x - rowMeans(x), `dim<-`(x, 3:2),
    exactly = FALSE
  )
  cube <- array(1:8, c(2, 2, 2), list(c("a", "b"), NULL, c("y", "z")))
  expect_like_base(
    list(sample_of(cube)), colSums(x), rowSums(x, dims = 2), x[, 1, ], aperm(x, c(3, 1, 2)),
    exactly = FALSE
  )
})

test_that("arithmetic keeps other attributes too", {
  expect_like_base(
    list(sample_of(1:4)),
    lapply(list(2 * (y <- structure(x, unit = "cm")), sqrt(y), y^2, y > 1, cumsum(y)), attr, "unit")
  )
})

test_that("the short axis of a long matrix can have names", {
  x <- lx_broadcast_to(as_longaxis(matrix(1:2, 1), "int8"), c(2^32 + 9, 2))
  colnames(x) <- c("u", "v")
  expect_identical(x[2^32 + 1, "v"], c(v = 2L))
  expect_identical(list(rownames(t(x)), colnames(tail(x, 1))), list(c("u", "v"), c("u", "v")))
  expect_error(colnames(x) <- "u", "a name for each position")
})
