test_that("one subscript picks what base R picks", {
  for (shape in list(12, c(4, 3))) {
    expect_like_base(
      samples(shape),
      x[], x[5], x[[5]], x[2:11], x[12:1], x[0:3], x[c(2, 5, 8)], x[c(7, 7, 0, 1)], x[c(1.9, 4, 3)],
      x[-1], x[-5], x[-(3:12)], x[-(2:4)], x[c(-9, -2, -2, 0)], x[0], x[NULL], x[TRUE],
      x[c(TRUE, FALSE)], x[x > 0], x[!is.na(x)], x[order(x)], x[factor(c("b", "a"))], x[11.9],
      x[I(3)], x[table(c(1, 1, 1))]
    )
  }
})

test_that("a subscript for each axis picks what base R picks", {
  expect_like_base(
    samples(),
    x[2, 3], x[2, ], x[, 3], x[2, , drop = FALSE], x[-2, c(3, 1, 1)], x[4:1, -1], x[0, ],
    x[c(TRUE, FALSE, TRUE, TRUE), c(FALSE, TRUE, TRUE)], x[x[, 1] > 0, ], x[cbind(c(4, 1), 2:3)]
  )
  expect_like_base(samples(c(7, 6)), x[-(2:5), ], x[-(3:6), -(2:5)], x[c(3, 1, 2), -(2:5)])
  expect_like_base(samples(c(7, 6)), `[<-`(x, -(2:5), -(2:5), value = x[1:6]))
  expect_like_base(samples(c(3, 4, 2)), x[, 2, ], x[c(3, 1, 2), -2, 2], x[1, 1, 1, drop = FALSE])
})

test_that("an NA subscript gives NA", {
  expect_like_base(samples()[c("float64", "int8_na")], x[c(2, NA, 1)], x[c(NA, 1L), ], x[NA])
  rows <- rbind(c(NA, 0), c(0, NA), c(2, 0), c(2, NA), c(4, 3))
  expect_like_base(samples()[c("float64", "int8_na")], x[rows])
  all_kinds <- c(samples(), corner_cases()["uint32"])
  # float32 stores NA as NaN.
  expect_like_base(all_kinds["float32"], is.na(x[c(2, NA, 1)]), x[c(NA, TRUE, FALSE)][c(2, 4)])
  all_kinds$float32 <- NULL
  expect_like_base(all_kinds, x[c(2, NA, 1)], x[c(NA, TRUE, FALSE)])
})

test_that("assignment changes what base R changes", {
  expect_like_base(
    samples(),
    `[<-`(x, 5, value = TRUE), `[<-`(x, value = FALSE), `[<-`(x, 2:9, value = x[9:2]),
    `[<-`(x, c(7, 1, 7), value = x[1:3]), `[<-`(x, -(2:3), value = c(TRUE, FALSE)),
    `[<-`(x, x > 0, value = FALSE), `[<-`(x, c(NA, 3), value = TRUE), `[<-`(x, 12:1, value = x),
    `[<-`(x, 2, TRUE, value = x[3, ]), `[<-`(x, c(4, 1, 2), c(3, 1, 3), value = x[1:9]),
    `[<-`(x, -2, c(TRUE, FALSE, TRUE), value = x[1:3]), `[<-`(x, c(2, 4, 1, 3), TRUE, value = x),
    `[<-`(x, -2, -2, value = x[1:6]), `[<-`(x, -2, TRUE, value = x[4:2, ]),
    `[<-`(x, cbind(1:2, 3:2), value = TRUE), `[[<-`(x, 2, 2, value = TRUE), `[<-`(x, I(3), TRUE)
  )
})

test_that("a wrong subscript or value is an error, and changes nothing", {
  x <- as_longaxis(matrix(1:6, 2), "int8")
  expect_error(x[7], "has 7, but the array has 6", class = "longaxis_out_of_range")
  expect_error(x[1, c(1, 4, 2)], "has 4, but axis 2 has 3")
  expect_error(x[-7], "out of bounds")
  expect_error(x[rep(TRUE, 7)], "logical subscript has 7")
  expect_error(x[c(-1, 2)], "mixes")
  expect_error(x["a"], 'no position has the name "a"', class = "longaxis_out_of_range")
  expect_error(x[list(1)], "a subscript is of class list")
  expect_error(x[quote(stop("run"))], "a subscript is of class call")
  expect_error(x[1, 1, 1], "3 subscripts")
  expect_error(x[1:3] <- c(1, 2, 300), "300, which int8 cannot hold")
  expect_error(x[1] <- 1.5, "1.5, which int8 cannot hold")
  expect_error(x[1] <- NA, "missing-value code")
  expect_error(x[1:3] <- 1:2, "does not divide")
  expect_identical(as.vector(x), 1:6)
})

test_that("a range is never expanded", {
  n <- 2^44
  x <- lx_broadcast_to(as_longaxis(7L), n)
  expect_identical(length(lx_slice(x, list(2:n))), n - 1)
  expect_identical(as.vector(x[-(3:n)]), c(7L, 7L))
  expect_identical(as.vector(x[-(2:(n - 2))]), c(7L, 7L, 7L))
  expect_identical(length(lx_slice(x, list(seq_len(n)))), n)
  expect_identical(length(x[lx_range(by = 2^40)]), 16L)
})
