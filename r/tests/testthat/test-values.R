# R wraps a shared vector of 64 elements or more to change its attributes, and copies a shorter one.
sizes <- c(4, 100)

# After each piece of code, a write to the `x` that `make` gave must land in its first memory.
expect_no_copy <- function(make, ...) {
  for (code in as.list(substitute(list(...)))[-1]) {
    scope <- new.env(parent = parent.frame())
    scope$x <- make()
    tensor <- lx_from_dlpack(lx_to_dlpack(scope$x))
    eval(code, scope)
    eval(quote(x[1] <- 77), scope)
    expect(tensor[1] == 77, paste("x is copied by a write after", deparse1(code)))
  }
}

test_that("`[<-` changes only the variable that it assigns to", {
  for (n in sizes) {
    expect_like_base(
      samples(c(n / 2, 2))[c("float64", "int8_na", "bool")],
      {
        old <- x
        x[, 1] <- TRUE
        old[2] <- FALSE
        list(plain(old), plain(x))
      },
      {
        kept <- list(t(x), rev(x), aperm(x), `dim<-`(x, NULL), structure(x, a = 1), drop(x))
        x[] <- FALSE
        lapply(kept, as.vector)
      },
      {
        views <- list(t(x), rev(x), `dim<-`(x, NULL), structure(x, a = 1), x)
        for (i in seq_along(views)) views[[i]][1:2] <- c(TRUE, FALSE)
        lapply(c(views, list(x)), as.vector)
      },
      list(plain(`[<-`(x, 1, value = TRUE)), plain(`[[<-`(x, 2, value = FALSE)), plain(x)),
      {
        y <- x
        class(y) <- NULL
        y[3] <- TRUE
        list(y[], plain(x))
      },
      {
        names(x) <- seq_along(x)
        y <- x
        attr(y, "unit") <- "cm"
        y[[1]] <- FALSE
        x[[2]] <- TRUE
        list(as.vector(y), attr(y, "unit"), as.vector(x), names(y))
      }
    )
  }
})

test_that("base R's functions that assign to their argument leave it as it was", {
  m <- matrix(c(4L, 1L, 1L, 9L), 2)
  for (dtype in c("int8", "int32", "float32", "float64")) {
    x <- as_longaxis(m, dtype)
    expect_equal(plain(cov2cor(x)), cov2cor(m), tolerance = 1e-15)
    expect_equal(plain(replace(x, 6, 0.1)), replace(m, 6, 0.1), tolerance = 1e-15)
    expect_equal(plain(ave(x, c(1, 1, 2, 2))), ave(m, c(1, 1, 2, 2)), tolerance = 1e-15)
    expect_identical(plain(ifelse(x > 2, 1, 0)), ifelse(m > 2, 1, 0))
    expect_equal(plain(x), m)
  }
})

test_that("a view of lx_slice() shows writes in place, but no `[<-`", {
  x <- as_longaxis(1:4)
  view <- lx_slice(x, list(1:2))
  alias <- x
  lx_assign(x, 1, 9)
  lx_add(view, 1, out = view)
  expect_identical(list(plain(view), plain(alias)), list(c(10L, 3L), c(10L, 3L, 3L, 4L)))
  x[1] <- 0
  view[2] <- 0
  expect_identical(plain(c(x[1:2], view, alias[1:2])), c(0L, 3L, 10L, 0L, 10L, 3L))
  expect_error(lx_add(alias, 1, out = rev(alias)), "lx_copy", class = "longaxis_read_only")
})

test_that("no call of the package makes a later write copy its argument", {
  path <- withr::local_tempfile()
  expect_no_copy(
    function() as_longaxis(matrix(as.double(1:100), 10)),
    NULL, x[(function() 2)()] <- 0,
    x[2], x[[2]], x[, 2], x[x > 3], x[c(3, 1), -2], x[2] <- x[3], x[x > 3] <- 0,
    x[, 1] <- 1:10, sum(x), range(x, 1), mean(x, trim = 0.1), median(x), quantile(x), summary(x),
    sd(x), var(x), colMeans(x), which(x > 1), which.max(x), order(x), sort(x), unique(c(x)),
    table(x), x %in% 1, pmin(x, 1), x + 1, -x, x^2, x %% 3, sqrt(x), round(x, 1), cumsum(x),
    cummax(x), is.na(x), anyNA(x), x %*% x, crossprod(x), outer(x, 1:2), c(x, x), cbind(x, 1),
    rep(x, 2), diff(x), head(x), tail(x), na.omit(x), as.vector(x), as.matrix(x), as.data.frame(x),
    format(x), all.equal(x, x), dim(x), nrow(x), length(x), as_longaxis(x, "float32"), lx_shape(x),
    lx_dtype(x), lx_na_code(x), lx_sum(x), lx_take(x, 1:2), lx_topk(x, 2), lx_add(x, 1, out = x),
    lx_assign(x, 1, 0), lx_flush(x), lx_mask_assign(x, x > 1, 0), lx_save(x, path),
    lx_read_bytes(x), serialize(x, NULL), capture.output(print(x)), colnames(x) <- 1:10,
    dim(x) <- c(20, 5), sum(t(x)), lx_slice(x, 1)
  )
})

test_that("an array that a function returns is not copied by its first write", {
  make <- function() {
    x <- lx_zeros(100)
    x[c(3, 1, 2)] <- 1:3
    x
  }
  expect_no_copy(make, NULL)
})

test_that("nor is one in a script, however that is run and whatever R takes to be shared", {
  script <- withr::local_tempfile(lines = c(
    "suppressMessages(library(longaxis))", "lx_set_memory_limit(2^24 * 1.5)",
    "x <- tryCatch(lx_zeros(2^24, 'int8'), error = stop)", "for (i in 1:2) x[1] <- 1",
    "add <- compiler::cmpfun(function() for (i in 2:4) x[i] <<- sum(x, diag(0)[, 0]))",
    "add()",
    "fit <- list(x = lx_create_file(tempfile(), 100))", "fit$x[1] <- 5",
    "m <- lx_create_file(tempfile(), 100)", "m[1] <- 6", "cat(sum(x), fit$x[1], m[1], fill = TRUE)"
  ))
  rscript <- file.path(R.home("bin"), "Rscript")
  expect_identical(system2(rscript, shQuote(script), stdout = TRUE), "8 5 6")
  expect_identical(output_of(source(commandArgs(TRUE)), script), "8 5 6")
})

test_that("an array that is worth a collection is still never changed for another variable", {
  # Sharing its memory makes a small array worth one.
  exposed <- function() {
    x <- lx_zeros(3)
    lx_to_dlpack(x)
    x
  }
  rows <- list(list(a = exposed()))
  lapply(rows, within, a[1] <- 5)
  x <- exposed()
  sum(x)
  weights <- function(fit) x
  `weights<-` <- function(fit, value) value
  reweigh <- function(fit) weights(fit)[1] <- 5
  for (version in c(reweigh, compiler::cmpfun(reweigh))) version(list())
  (function() x[1] <- 5)()
  fit <- list(x = x)
  names(fit$x) <- 1:3
  fit$x[1] <- 5
  expect_identical(c(rows[[1]]$a[1], x[1], fit$x[[1]]), c(0, 0, 5))
})

test_that("a script that lapply() runs in its own frame writes to its mapping", {
  path <- withr::local_tempfile()
  script <- withr::local_tempfile(lines = deparse(bquote({
    m <- longaxis::lx_create_file(.(path), 2)
    m[1] <- 5
  })))
  lapply(script, source, local = TRUE)
  expect_identical(plain(lx_load(path)), c(5, 0))
})

test_that("a subscript that keeps the array does not show the write", {
  keep <- function(values) is.na(kept <<- values)
  for (n in sizes) {
    x <- as_longaxis(c(NA, numeric(n)))
    x[is.na(old <- x)] <- 1
    y <- as_longaxis(c(NA, numeric(n)))
    kept <- NULL
    y[keep(y)] <- 2
    expect_identical(c(old[1], x[1], kept[1], y[1]), c(NA, 1, NA, 2))
  }
  mask <- old <- as_longaxis(c(TRUE, FALSE))
  mask[mask] <- FALSE
  expect_identical(c(plain(mask), plain(old)), c(FALSE, FALSE, TRUE, FALSE))
})

test_that("`[<-` widens what R's own vectors would, and nothing that has a chosen dtype", {
  expect_like_base(
    list(sample_of(1:3), sample_of(c(a = TRUE, b = NA, c = FALSE)), sample_of(c(TRUE, TRUE, TRUE))),
    `[<-`(x, 2, value = 0.5), `[<-`(x, 2, value = NA), `[<-`(x, 2:3, value = c(7L, NA)),
    `[<-`(x, 1, value = "a"), `[<-`(x, 1, value = list(NULL)), `[<-`(x * 2, 1, value = 1e10)
  )
  x <- as_longaxis(1:3, "int16")
  expect_error(x[1] <- 0.5, "int16 cannot hold")
})

test_that("`[<-` on a writable mapping reaches the file, or is an error", {
  path <- withr::local_tempfile()
  for (n in sizes) {
    x <- lx_create_file(path, n, "int8", na_code = -1, overwrite = TRUE)
    x[1] <- NA
    y <- x
    refusal <- "another variable may hold it too; use lx_assign.*lx_copy"
    expect_match(error_of(y[is.na(y)] <- 0), refusal)
    expect_match(error_of(x[2] <- 1), refusal)
    expect_match(error_of(`[<-`(x, 2, value = 1)), refusal)
    expect_match(error_of((function(v) v[2] <- 1)(x)), refusal)
    impute <- function(genotypes) {
      copy <- genotypes
      copy[is.na(copy)] <- 0
    }
    expect_match(error_of(impute(lx_load(path, "map_writable"))), refusal)
    expect_identical(plain(lx_load(path)[1:2]), c(NA, 0L))
    lx_assign(y, 2, 5)
    rm(y)
    x[3] <- 6
    # R now takes x to be shared for ever.
    expect_match(error_of(x[n + 1] <- 1), "out of bounds")
    list(x)
    x[4] <- 7
    expect_match(error_of(x[4] <- 0.5), "int8 cannot hold")
    expect_match(error_of(x[4] <- "a"), "value is")
    expect_identical(plain(lx_load(path)[1:4]), c(NA, 5L, 6L, 7L))
    kept <- list(x)
    expect_match(error_of(x[2] <- 1), refusal)
    expect_match(error_of(kept[[1]][2] <- 1), refusal)
    kept <- structure(1, mapping = x)
    expect_match(error_of(x[2] <- 1), refusal)
    rm(x, kept)
  }
})

test_that("the only variable with a writable mapping writes to it, wherever that is", {
  path <- withr::local_tempfile()
  mapping <- function() lx_create_file(path, c(10, 10), overwrite = TRUE)
  set <- function(place) place$x[1] <- 7
  for (code in expression(
    (function(x) x[1] <- 7)(mapping()),
    set(list2env(list(x = mapping()))),
    local({
      study <- structure(list(x = mapping()), class = "study")
      capture.output(str(study), max(study$x, 1))
      study$x[1] <- 7
    }),
    local({
      x <- mapping()
      colnames(x) <- 1:10
      sapply(1:2, function(j) x[, j] <<- 7)
    }),
    local({
      x <- mapping()
      x[100] <- 7
      x[] <- rev(x)
    }),
    local({
      x <- mapping()
      diag(x) <- 7
    })
  )) {
    eval(code)
    expect_identical(lx_load(path)[1], 7, label = deparse1(code))
  }
})

test_that("R's own functions never write to a mapping that they are given", {
  path <- withr::local_tempfile()
  m <- matrix(c(4L, 1L, 1L, 9L), 2)
  lx_save(m, path)
  expect_identical(plain(replace(lx_load(path, "map_writable"), 1, 0L)), replace(m, 1, 0L))
  x <- lx_load(path, "map_writable")
  expect_identical(lapply(list(cov2cor(x), ave(x)), plain), list(cov2cor(m), ave(m)))
  expect_identical(plain(lx_load(path)), m)
})

test_that("a write that could not reach a writable mapping is an error", {
  path <- withr::local_tempfile()
  x <- lx_create_file(path, c(2, 3), "int8", "row_major", na_code = -1)
  expect_error(lx_na_code(x) <- -9, "records -1 as its code")
  y <- x
  dim(x) <- 3:2
  attr(y, "dim") <- NULL
  for (code in expression(x[1] <- 7, y[1] <- 7, lx_assign(x, 1, 7))) {
    expect_match(error_of(eval(code)), "read-only")
  }
})

test_that("a read-only mapping gives a copy to a second variable, and refuses its only one", {
  path <- withr::local_tempfile()
  m <- matrix(c(4, 1, 1, 9), 2)
  lx_save(m, path)
  x <- lx_load(path, "map")
  expect_match(error_of(x[1] <- 0), "read-only; use lx_copy")
  y <- x
  y[1] <- 0
  expect_identical(list(y[1], plain(cov2cor(x)), plain(lx_load(path))), list(0, cov2cor(m), m))
})

test_that("R's C code sees the elements, however they are stored", {
  for (n in c(sizes, 2500)) {
    expect_like_base(
      samples(c(n / 2, 2)),
      typeof(x), c(0, x), sprintf("%.2f", x), .subset(x, c(n, 1, 2)), unclass(x) + 0L, sum(0L, x),
      pt(x, 5), sapply(1:2, function(j) x[, j]), drop(x %*% 1:2), letters[order(x[1:4])],
      base::colSums(x), c(na.exclude(x[, 1])), capture.output(write.csv(x)), match(x, 1),
      {
        total <- 0
        for (value in x) total <- total + value
        total
      },
      exactly = FALSE
    )
  }
})

test_that("R's own functions take 64-bit integers for numbers, or refuse those that would round", {
  m <- matrix(c(0, 1, 2, 2, 1, 0, 2, 2), 4)
  expect_like_base(
    list(sample_of(m, "int64")),
    apply(x, 2, sum), c(dist(x)), scale(x), var(x, use = "complete.obs"), unique(x), match(2, x),
    order(x[, 1] - 1L, letters[1:4]), chisq.test(x[, 1] + 10L)$p.value, proportions(x, 2),
    exactly = FALSE
  )
  large <- bit64::as.integer64("9007199254740993") + 0:1
  expect_identical(lapply(list(as_longaxis(large)), max), list(large[2]))
  expect_identical(paste(as_longaxis(large)), as.character(large))
  expect_error(dist(as_longaxis(large)), "past 2^53", fixed = TRUE)
})

test_that("R's C code may write again through a pointer that it keeps", {
  scope <- list2env(list(p = as_longaxis(c(1, 2, 3))))
  slopes <- attr(numericDeriv(quote(sum(p^2)), "p", scope), "gradient")
  expect_equal(c(slopes), c(2, 4, 6), tolerance = 1e-6)
})

test_that("R's C code sees later writes", {
  path <- withr::local_tempfile()
  seen <- function(x) c(c(0L, x)[[2]], .subset2(x, 1))
  x <- as_longaxis(1:3, "int8")
  view <- lx_slice(x, list(1:2))
  expect_identical(c(seen(x), seen(view)), rep(1L, 4))
  lx_assign(x, 1, 2)
  expect_identical(c(seen(x), seen(view)), rep(2L, 4))
  writable <- lx_create_file(path, 3, "int8")
  mapped <- lx_load(path, "map")
  expect_identical(seen(mapped), c(0L, 0L))
  writable[1] <- 3
  expect_identical(seen(mapped), c(3L, 3L))
  parallel::mccollect(parallel::mcparallel(lx_assign(writable, 1, 4)))
  expect_identical(seen(mapped), c(4L, 4L))
  connection <- file(path, "r+b")
  seek(connection, file.size(path) - 3, rw = "write")
  writeBin(as.raw(5), connection)
  close(connection)
  Sys.sleep(0.2)
  expect_identical(c(seen(mapped), seen(writable)), rep(5L, 4))
})

test_that("what R's C code writes goes to that one array", {
  for (n in sizes) {
    for (dtype in c("int8", "float64")) {
      x <- as_longaxis(rep(1L, n), dtype)
      y <- unclass(x)
      y[2] <- 1000L
      class(y) <- "longaxis"
      expect_equal(c(sum(x), sum(y), lx_max(y, skip = NA)), c(n, n + 999, 1000))
    }
  }
})

test_that("a vector that has only our class behaves as R's own", {
  x <- as_longaxis(c(a = 2, b = 1))
  text <- x
  storage.mode(text) <- "character"
  expect_identical(list(text[2], rev(text)), list(c(b = "1"), c(b = "1", a = "2")))
  p <- pnorm(x)
  expected <- pnorm(c(a = 2, b = 1))
  uses <- function(p) list(sort(p), p * 2, sum(p), plain(p + x), p[2], length(p), is.na(p))
  expect_identical(uses(p), uses(expected))
  expect_identical(list(lx_dtype(p), lx_max(p)), list("float64", expected[[1]]))
  expect_error(lx_add(x, 1, out = p), "must be a longaxis array")
})

test_that("a base function never takes more than the budget", {
  x <- lx_broadcast_to(as_longaxis(1:2, "int8"), c(2, 2^29))
  flat <- lx_broadcast_to(as_longaxis(0.5), 2^30)
  local_memory_limit(lx_live_bytes() + 2^24)
  for (code in expression(
    as.vector(x), as.matrix(x), as.list(flat), as.character(flat), apply(x, 1, rev),
    cor(flat, flat, method = "kendall"),
    pt(x, 5), sprintf("%f", flat), paste(flat), tabulate(x), match(flat, 1),
    max(0, x), format(flat), data.frame(flat), base::sweep(x, 1, 1:2), upper.tri(x),
    base::pmin(flat, 0), split(flat, 1:2), mapply(identity, flat),
    for (value in flat) NULL, storage.mode(x) <- "double"
  )) {
    expect_match(error_of(eval(code)), "the budget has .* on a part", label = deparse1(code))
  }
  expect_identical(c(.subset2(x, 2^30), sum(x[1:4])), c(2, 6))
})

test_that("R's copy of an array counts against the budget while the array lives", {
  x <- lx_ones(2^20, "int8")
  gc()
  before <- lx_live_bytes()
  expect_identical(tabulate(x), as.integer(2^20))
  expect_gte(lx_live_bytes() - before, 2^22)
  x[1] <- 0
  gc()
  expect_lt(lx_live_bytes() - before, 2^16)
})

test_that("R reads an array of doubles where it lies", {
  output <- output_of({
    x <- longaxis::lx_ones(2^20)
    before <- longaxis::lx_live_bytes()
    cat(length(c(0, x)), longaxis::lx_live_bytes() - before < 2^16, fill = TRUE)
  })
  expect_identical(output, "1048577 TRUE")
})

test_that("as_longaxis() picks a code that no element has", {
  for (case in list(
    list(c(1L, NA), NULL, -2^31), list(c(TRUE, NA), NULL, -128), list(c(TRUE, NA), "bool", -128),
    list(c(-128, NA, -127), "int8", -126), list(c(0, 255, NA), "uint8", 254),
    list(1:2, "int8", NULL), list(bit64::as.integer64(c(NA, 1)), NULL, -2^63),
    list(as_longaxis(c(NA, 3)), "uint16", 65535)
  )) {
    x <- as_longaxis(case[[1]], case[[2]])
    expect_identical(lx_na_code(x), case[[3]])
    expect_equal(as.double(x), as.double(case[[1]]))
  }
  expect_error(as_longaxis(c(0:255, NA), "uint8"), "use a wider dtype")
})

test_that("a number never becomes NA by a code that the user did not name", {
  x <- as_longaxis(c(1, NA), "uint8")
  bytes <- lx_full(2, 255, "uint8")
  for (code in expression(x[1] <- 255, x[] <- c(255, NA), lx_assign(x, TRUE, bytes))) {
    expect_match(error_of(eval(code)), "255, which is this array's code for NA")
  }
  lx_na_code(x) <- 255
  x[1] <- 255
  expect_identical(plain(x), c(NA_integer_, NA))
})

test_that("the best of some values is never a missing one", {
  values <- c(1, NA, 3)
  for (x in list(values, as_longaxis(values, "float32"), as_longaxis(values, "uint8"))) {
    expect_equal(lapply(lx_topk(x, 1), plain), list(values = 3, indices = 3))
    expect_equal(lapply(lx_topk(x, 3), plain), list(values = c(3, 1, NA), indices = c(3, 1, 2)))
    expect_identical(plain(lx_topk_mask(x, 2)), c(TRUE, FALSE, TRUE))
    expect_null(lx_na_code(lx_topk(x, 2)$indices))
  }
})
