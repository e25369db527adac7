# Other packages mask the same functions as we do. Their objects and ours must both work.

# Each case is a call, and the call that gives its value from base R and ordinary data.
same_as_base <- function(...) {
  lapply(as.list(substitute(list(...)))[-1], function(code) list(code = code, base = code))
}

gives <- function(code, base) {
  list(list(code = substitute(code), base = substitute(base)))
}

dense <- matrix(c(0, 2, 0, 1, 3, 0, 0, 5, 0, 0, 4, 1), 4)
ordinary <- list(dense = dense, s = dense, d = dense, m = dense, v = dense[, 2], r = c(dense))

# The variables that a fresh process has in place of those, given the package that makes them.
objects <- list(
  longaxis = expression(
    m <- as_longaxis(dense),
    v <- as_longaxis(dense[, 2]),
    # As R vectors, each of these would take 16 times the budget.
    square <- lx_broadcast_to(as_longaxis(as.double(1:2^13)), c(2^13, 2^13)),
    tall <- lx_broadcast_to(as_longaxis(matrix(c(1, 2, 3, 4), 1)), c(2^24, 4)),
    flat <- lx_broadcast_to(as_longaxis(3), 2^26),
    lx_set_memory_limit(2^25)
  ),
  Matrix = expression(s <- Matrix(dense, sparse = TRUE)),
  DelayedArray = expression(d <- DelayedArray(dense), r <- Rle(c(dense)))
)

cases <- list(
  "R's own data" = list(needs = character(), cases = same_as_base(
    colSums(dense), rowMeans(dense, na.rm = TRUE), crossprod(dense), dense %*% t(dense),
    which(dense > 1, arr.ind = TRUE), var(dense), sd(dense), order(dense, decreasing = TRUE),
    table(dense), pmin(dense, 2), outer(1:2, 1:3, "+"), 1:3 %in% dense
  )),
  "Matrix's objects" = list(needs = "Matrix", cases = c(
    same_as_base(
      crossprod(s), crossprod(s, dense), crossprod(dense, s), crossprod(y = s, x = s),
      tcrossprod(s), tcrossprod(s, s), s %*% t(s), s %*% 1:3, 1:4 %*% s, colSums(s), rowSums(s),
      colMeans(s), rowMeans(s), colSums(s, na.rm = TRUE), rowMeans(x = s, dims = 1), which(s > 1),
      which(s > 1, arr.ind = TRUE), outer(s[, 1], s[1, ]), s[, 1] %o% s[1, ], table(s[, 1]),
      order(s[, 2]), pmin(s, 2), pmax(s, 2), s[, 1] %in% 1:2, var(s[, 1]), sd(s)
    ),
    gives(is(crossprod(s), "dsCMatrix"), TRUE),
    gives(is(tcrossprod(s), "dsCMatrix"), TRUE),
    gives(is(s %*% t(s), "sparseMatrix"), TRUE)
  )),
  "Matrix's own arguments" = list(needs = "Matrix", cases = c(
    gives(is(colSums(s, sparseResult = TRUE), "sparseVector"), TRUE),
    gives(as.vector(rowMeans(s, sparseResult = TRUE)), rowMeans(s)),
    gives(crossprod(s, boolArith = TRUE), crossprod(s) != 0)
  )),
  "matrixStats on R's data" = list(needs = "matrixStats", cases = c(
    gives(colVars(dense), apply(dense, 2, var)),
    gives(rowMedians(dense), apply(dense, 1, median))
  )),
  "DelayedArray's objects" = list(needs = "DelayedArray", cases = c(
    same_as_base(
      colSums(d), rowSums(d), colMeans(d, na.rm = TRUE), rowMeans(d), d %*% t(dense),
      crossprod(d), tcrossprod(d), which(d > 1), c(table(d)), var(r), sd(r), order(r),
      which(r > 1), which.max(r), c(table(r)), pmin(r, 2), pmax(r, 2), r %in% 1:2
    ),
    gives(colMaxs(d), apply(d, 2, max)),
    # The class of this product depends on DelayedArray's version.
    gives(identical(class(d %*% t(dense)), class(base::`%*%`(d, t(dense)))), TRUE),
    gives(is(pmin(r, 2), "Rle"), TRUE)
  )),
  "our arrays" = list(needs = character(), cases = same_as_base(
    colSums(m), rowSums(m), colMeans(m, na.rm = TRUE), rowMeans(m), which(m > 1),
    which(m > 1, arr.ind = TRUE), which.max(v), which.min(v), var(v), var(m), sd(v), order(v),
    pmin(v, 2), pmax(2, v), crossprod(m), crossprod(dense, m), tcrossprod(m), m %*% t(m),
    t(dense) %*% m, outer(v, v), v %o% 1:2, table(v), v %in% 3, t(m), mean(m), sort(v), unique(v),
    cbind(m, 1), apply(m, 2, max)
  )),
  "our arrays past the budget" = list(needs = character(), cases = c(
    gives(inherits(try(as.vector(flat), silent = TRUE), "try-error"), TRUE),
    gives(colMeans(square), rep((2^13 + 1) / 2, 2^13)),
    gives(colSums(tall), 1:4 * 2^24),
    gives(rowSums(square), 1:2^13 * 2^13),
    gives(rowMeans(square, na.rm = TRUE), 1:2^13),
    gives(which.max(square), 2^13),
    gives(sd(square), sqrt(2^26 / 12)),
    gives(var(flat), 0),
    gives(crossprod(tall), outer(1:4, 1:4) * 2^24)
  )),
  "our arrays with Matrix's" = list(needs = "Matrix", cases = same_as_base(
    s %*% t(m), t(m) %*% s, t(s) %*% v, crossprod(s, m), s * m, v + s,
    solve(crossprod(s), t(m))
  )),
  "matrixStats on our arrays" = list(needs = "matrixStats", cases = c(
    gives(colVars(m), apply(m, 2, var)),
    gives(rowSds(m), apply(m, 1, sd)),
    gives(colMedians(m), apply(m, 2, median)),
    gives(rowMaxs(m), apply(m, 1, max)),
    gives(matrixStats::colVars(m), apply(m, 2, var)),
    gives(weightedMedian(v), median(v))
  ))
)

# The value of each call, as R's own data or an error message, once the packages are attached.
values_after <- function(packages, calls) {
  path <- withr::local_tempfile()
  setup <- do.call(c, unname(objects[intersect(names(objects), packages)]))
  saveRDS(list(packages = packages, dense = dense, setup = setup, calls = calls), path)
  output <- output_of(arguments = path, {
    job <- readRDS(commandArgs(TRUE))
    for (package in job$packages) {
      suppressPackageStartupMessages(library(package, character.only = TRUE))
    }
    scope <- list2env(job["dense"], parent = globalenv())
    eval(job$setup, scope)
    value_of <- function(code) {
      value <- eval(code, scope)
      if (!isS4(value) && !inherits(value, "longaxis")) {
        return(value)
      }
      if (is.null(dim(value))) as.vector(value) else as.matrix(value)
    }
    values <- lapply(job$calls, function(code) tryCatch(value_of(code), error = conditionMessage))
    saveRDS(values, commandArgs(TRUE))
    writeLines("done")
  })
  stopifnot("the process did not finish" = identical(utils::tail(output, 1), "done"))
  readRDS(path)
}

expect_all_work <- function(packages) {
  for (package in setdiff(packages, "longaxis")) {
    # skip_if_not_installed() would load the package, and its methods, into this process.
    skip_if(system.file(package = package) == "", paste("needs", package, "to attach beside us"))
  }
  groups <- Filter(function(group) all(group$needs %in% packages), cases)
  chosen <- do.call(c, lapply(groups, `[[`, "cases"))
  values <- values_after(packages, lapply(chosen, `[[`, "code"))
  for (k in seq_along(chosen)) {
    found <- values[[k]]
    expected <- eval(chosen[[k]]$base, ordinary, asNamespace("stats"))
    # Matrix gives a list of NULLs for no dimnames.
    if (is.matrix(found) && is.null(unlist(dimnames(found)))) dimnames(found) <- NULL
    verdict <- if (is.character(found)) found else all.equal(expected, found, tolerance = 1e-10)
    expect(isTRUE(verdict), paste0(
      sub("[0-9]+$", "", names(chosen)[[k]]), ", ", deparse1(chosen[[k]]$code), ": ",
      paste(verdict, collapse = "; ")
    ))
  }
}

test_that("Matrix's objects and ours work with Matrix attached before us", {
  expect_all_work(c("Matrix", "longaxis"))
})

test_that("Matrix's objects and ours work with Matrix attached after us", {
  expect_all_work(c("longaxis", "Matrix"))
})

test_that("all objects work with Matrix, matrixStats and DelayedArray attached before us", {
  expect_all_work(c("Matrix", "matrixStats", "DelayedArray", "longaxis"))
})

test_that("all objects work with Matrix, matrixStats and DelayedArray attached after us", {
  expect_all_work(c("longaxis", "Matrix", "matrixStats", "DelayedArray"))
})

# Ways to call each mask. In them, `absent` is an argument that the caller was not given.
margin_calls <- expression(
  f(a()), f(x = a()), f(a(), b()), f(na.rm = b(), a()), f(a(), dims = b(), extra = z()),
  f(a(), absent)
)
extreme_calls <- expression(f(a()), f(x = a()), f(a(), extra = b()))
parallel_calls <- expression(f(a()), f(a(), b()), f(na.rm = z(), a(), other = b()))
product_calls <- expression(
  f(a()), f(a(), b()), f(a(), NULL), f(y = b(), x = a()), f(a(), extra = z()), f(a(), absent)
)
operator_calls <- expression(f(a(), b()))
mask_calls <- list(
  rowSums = margin_calls, colSums = margin_calls, rowMeans = margin_calls, colMeans = margin_calls,
  which = expression(f(a()), f(a(), b()), f(arr.ind = b(), x = a()), f(a(), absent)),
  which.max = extreme_calls, which.min = extreme_calls,
  var = expression(f(a()), f(a(), b()), f(use = z(), y = b(), a()), f(a(), absent)),
  cov = product_calls, cor = product_calls, rle = extreme_calls,
  svd = expression(f(a()), f(a(), b()), f(nv = z(), a())),
  rank = expression(f(a()), f(a(), b()), f(ties.method = z(), a())),
  sd = expression(f(a()), f(a(), b()), f(na.rm = b(), x = a()), f(a(), absent)),
  order = expression(f(), f(a()), f(a(), b()), f(decreasing = z(), a(), b())),
  pmin = parallel_calls, pmax = parallel_calls,
  crossprod = product_calls, tcrossprod = product_calls,
  outer = expression(
    f(a(), b()), f(a(), b(), "+"), f(Y = b(), X = a()), f(a(), b(), FUN = "-", extra = z()),
    f(a(), b(), absent)
  ),
  apply = expression(f(a(), b(), z()), f(FUN = z(), a(), b(), extra = z(), simplify = z())),
  table = expression(f(a()), f(a(), b()), f(first = a(), useNA = z(), b())),
  "%o%" = operator_calls, "%in%" = operator_calls, "%*%" = operator_calls
)

# Two functions that tell how they were called. One sees the names and order of its arguments,
# and the other, which has base R's formals, sees which are missing.
spies_for <- function(name) {
  by_dots <- function(...) {
    given <- as.list(substitute(list(...)))[-1]
    present <- !vapply(given, identical, NA, quote(absent))
    values <- lapply(seq_along(given)[present], function(k) ...elt(k))
    list(given = given, values = values, nargs = nargs(), caller = parent.frame())
  }
  by_formals <- function() {
    here <- environment()
    named <- setdiff(names(formals(sys.function())), "...")
    is_missing <- vapply(named, function(formal) eval(call("missing", as.name(formal)), here), NA)
    list(
      missing = is_missing, values = mget(named[!is_missing], here), dots = eval(quote(list(...))),
      nargs = nargs(), caller = parent.frame()
    )
  }
  original <- get(name, asNamespace("stats"))
  named <- if (is.primitive(original)) c("x", "y") else names(formals(original))
  named <- union(named, "...")
  no_default <- as.list(formals(function(x) NULL))
  formals(by_formals) <- stats::setNames(rep(no_default, length(named)), named)
  environment(by_dots) <- environment(by_formals) <- baseenv()
  list(by_dots, by_formals)
}

# What the spy reports, and which arguments were evaluated, when `code` runs in a function.
report_of <- function(code, object, scope) {
  evaluated <- character()
  argument <- function(name, value) {
    function() {
      evaluated <<- c(evaluated, name)
      value
    }
  }
  arguments <- list(a = argument("a", object), b = argument("b", object), z = argument("z", TRUE))
  caller <- function(absent) NULL
  body(caller) <- call("list", code, quote(environment()))
  environment(caller) <- list2env(arguments, parent = scope)
  tryCatch(error = conditionMessage, {
    result <- caller()
    report <- result[[1]]
    report$caller <- identical(report$caller, result[[2]])
    c(report, list(evaluated = sort(evaluated)))
  })
}

for (name in intersect(names(mask_calls), getNamespaceExports("longaxis"))) {
  test_that(paste(name, "hands other objects on exactly as it was called"), {
    below <- match("package:longaxis", search()) + 1
    calls <- lapply(mask_calls[[name]], function(code) `[[<-`(code, 1, as.name(name)))
    names(calls) <- vapply(calls, deparse1, "")
    for (spy in spies_for(name)) {
      theirs <- list2env(stats::setNames(list(spy), name), parent = baseenv())
      for (object in list(structure(list(), class = "theirs"), c(2, 1))) {
        found <- withr::with_environment(
          theirs, lapply(calls, report_of, object, globalenv()),
          pos = below, name = "theirs"
        )
        expected <- lapply(calls, report_of, object, theirs)
        expect_true(all(vapply(expected, is.list, NA)))
        expect_identical(found, expected)
      }
    }
  })
}
