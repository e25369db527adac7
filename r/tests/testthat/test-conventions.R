# The examples of the table are too small to show R's order and alignment. These are not.

m <- matrix(c(5, 1, 4, 1, 9, 2, 6, 5, 3, 8, 9, 7), 3)
cube <- array(as.double(1:24), c(2, 3, 4))

test_that("rows are rows in the operators on matrices", {
  expect_example(lx_tril(m), m * lower.tri(m, diag = TRUE))
  expect_example(lx_triu(m, 1), m * upper.tri(m))
  expect_example(lx_diagonal(m, 1), diag(m[, -1]))
  expect_identical(lx_trace(m, -1), sum(diag(m[-1, ])))
  expect_example(lx_eye(2, 3, 1), cbind(0, diag(2)))
  expect_example(lx_outer(1:2, 3:5), outer(1:2, 3:5))
  expect_example(lx_softmax(m), exp(m) / rowSums(exp(m)))
  expect_example(lx_diff(m, axis = 1, prepend = 0), diff(rbind(0, m)))
  expect_example(lx_cumprod(m), cumprod(m))
})

test_that("the other axes of a product are aligned from the first", {
  stack <- array(cube, c(2, 3, 2, 2))
  other <- array(1:8, c(2, 2, 2))
  expect_example(lx_matmul(stack, other)[2, 3, , ], stack[2, 3, , ] %*% other[2, , ])
  expect_example(lx_vecdot(m, 1:3, axis = 1), colSums(m * 1:3))
  expect_example(lx_vecdot(m, m), rowSums(m^2))
  expect_example(lx_tensordot(cube, m), drop(matrix(cube, 2) %*% c(m)))
  expect_example(lx_tensordot(m, m, a_axes = 1, b_axes = 1), crossprod(m))
})

test_that("joining and repeating go by column, and from the first axis", {
  expect_example(lx_stack(list(m, -m), axis = 3), array(c(m, -m), c(3, 4, 2)))
  expect_example(lx_tile(m, 2), rbind(m, m))
  expect_example(lx_tile(1:2, c(1, 3)), matrix(1:2, 2, 3))
  expect_example(lx_repeat(m, 2), rep(m, each = 2))
  expect_example(lx_repeat(m, c(2, 0, 1), axis = 1), m[c(1, 1, 3), ])
  expect_example(lx_roll(m, 1), matrix(m[c(12, 1:11)], 3))
  expect_example(lx_roll(m, c(1, -1), axis = 1:2), m[c(3, 1, 2), c(2:4, 1)])
  expect_example(lx_pad(m, c(1, 0), c(0, 2), "edge"), m[c(1, 1:3), c(1:4, 4, 4)])
  expect_error(lx_roll(m, 1:3, 1:2), "shift is (1, 2, 3)", fixed = TRUE)
  expect_error(lx_pad(m, 1, mode = "mirror"), 'must be one of "constant", "edge"')
})

test_that("views count axes from 1, and lists come back as lists", {
  expect_example(lx_flip(m, 2), m[, 4:1])
  expect_example(lx_ravel(m), c(m))
  expect_example(lx_moveaxis(cube, 1, 3), aperm(cube, c(2, 3, 1)))
  expect_identical(dim(lx_squeeze(lx_expand_dims(m, c(1, 4)), 1)), c(3L, 4L, 1L))
  expect_example(lx_split(m, c(1, 3), axis = 2), list(matrix(m[, 1]), m[, 2:3], matrix(m[, 4])))
  expect_example(lx_split(m, 2, axis = 2), list(m[, 1:2], m[, 3:4]))
  expect_example(lx_unstack(m), list(m[1, ], m[2, ], m[3, ]))
  expect_example(lx_broadcast_arrays(list(1:3, m)), list(row(m), m))
  grids <- lx_meshgrid(list(i = 1:3, j = 1:4), "ij")
  expect_identical(lapply(grids, plain), list(i = row(m), j = col(m)))
})

test_that("each part of a mapped file opens it again", {
  path <- withr::local_tempfile(fileext = ".npy")
  lx_save(m, path)
  expect_example(round_trip(lx_unstack(lx_load(path, "map"))[[2]]), m[2, ])
})

test_that("indices count from 1, and the last to be written goes by column", {
  expect_example(lx_take_along_axis(m, lx_argsort(m, axis = 1), axis = 1), apply(m, 2, sort))
  expect_example(lx_one_hot(c(3, 1), 3), diag(3)[c(3, 1), ])
  expect_example(lx_index_select(m, list(3:1, rbind(c(4, 2)))), m[3:1, c(4, 2)])
  expect_example(lx_index_select(cube, list(2:1, c(3, 3))), cube[2:1, 3, ])
  expect_error(lx_index_select(m, list(1, 5)), "position 5.* axis 2")
  rows <- matrix(c(1, 2, 2, 3), 2)
  values <- matrix(-(1:4), 2)
  expected <- `[<-`(m, c(rows), , c(values))
  expect_example(lx_index_assign(as_longaxis(m), list(rows), values), expected)
  expect_example(lx_scatter(as_longaxis(m), rows, values, axis = 1), expected)
  expect_example(lx_index_add(lx_zeros(c(2, 2)), list(c(2, 2), 1), 3:4), rbind(0, c(7, 0)))
  expect_example(lx_unravel_index(c(2, 12, 7), dim(m)), t(arrayInd(c(2, 12, 7), dim(m))))
  expect_identical(lx_ravel_multi_index(c(2, 3), dim(m)), 8)
  expect_example(lx_ravel_multi_index(lx_nonzero(m > 5), dim(m)), which(m > 5))
})

test_that("searching and counting agree with base R", {
  edges <- c(1, 4, 4, 8)
  expect_example(lx_searchsorted(edges, m, "right"), matrix(findInterval(m, edges) + 1, 3))
  expect_identical(lx_searchsorted(c(8, 1, 4), 5, sorter = c(2, 3, 1)), 3)
  values <- sort(unique(c(m)))
  expect_identical(lapply(lx_unique_all(m), plain), list(
    values = values, indices = match(values, m) + 0,
    inverse_indices = matrix(match(m, values), 3) + 0, counts = as.double(table(m))
  ))
  out <- lx_zeros(dim(m), "int64")
  expect_identical(lx_unique_inverse(m, out_inverse_indices = out)$inverse_indices, out)
  expect_example(out, matrix(match(m, values), 3))
  expect_example(lx_bincount(m), tabulate(m + 1))
  expect_example(lx_histogram(m, c(0, 4.5, 10))$counts, c(sum(m < 4.5), sum(m > 4.5)))
  expect_example(lx_isin(m, c(9, 1)), matrix(m %in% c(9, 1), 3))
  expect_example(lx_quantile(m, c(0.1, 0.5), axis = 1), unname(apply(m, 2, quantile, c(0.1, 0.5))))
  expect_example(lx_median(m, axis = 2), apply(m, 1, median))
  expect_identical(lx_count_nonzero(as_longaxis(0:2, "int64")), 2)
})

test_that("whole doubles serve where only integers do", {
  expect_example(lx_bitwise_and(c(12, 10), 6), bitwAnd(c(12L, 10L), 6L))
  expect_error(lx_bincount(c(1, 1.5)), "1.5, which int64 cannot hold")
})

test_that("draws fill by column, and permutations count from 1", {
  positions <- as.vector(lx_permutation(4, seed = 1))
  expect_setequal(positions, 1:4)
  expect_example(lx_shuffle(m, axis = 2, seed = 1), m[, positions])
  expect_example(lx_choice(m, 2, weights = c(0, 1, 0)), m[c(2, 2), ])
  picks <- as.vector(lx_choice(c(m), 6, seed = 1))
  expect_example(lx_choice(m, c(2, 3), axis = NULL, seed = 1), matrix(picks, 2))
  expect_example(lx_bernoulli(c(2, 3), c(0, 1)), matrix(c(FALSE, TRUE), 2, 3))
})

test_that("the operators that move elements keep the code for NA, and the others refuse it", {
  x <- as_longaxis(c(3, NA, 3), "int8", na_code = -1)
  expect_example(lx_pad(x, 1, 0, fill_value = NA), c(NA, 3, NA, 3))
  expect_example(lx_repeat(x, 1:3), c(3, NA, NA, 3, 3, 3))
  expect_example(lx_split(x, 3), list(3, NA_real_, 3))
  expect_example(lx_unique_counts(x), list(c(NA, 3), 1:2))
  expect_example(lx_zeros_like(x), c(0, 0, 0))
  expect_identical(lx_median(x, skip = NA), 3)
  expect_error(lx_abs(x), "x has a missing-value code")
  expect_error(lx_index_add(x, list(1), 1), "x has a missing-value code")
  expect_error(lx_repeat(1:3, x), "repeats has a missing-value code")
  expect_error(lx_clip(1:3, max = x), "max has a missing-value code")
})
