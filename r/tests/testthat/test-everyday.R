# Each call of everyday-calls.R runs on R's data and on ours, and the two outcomes are compared.

# The only calls that may give another result without an error. They ask what an object is.
identity_tests <- expression(
  identical(idx, c(3L, 1L, 2L)),
  is.vector(x),
  is.object(x),
  class(x),
  class(m),
  inherits(m, "matrix"),
  attributes(md),
  deparse(idx)
)

# R treats a vector of 64 elements or more differently, so long, design and geno are past that.
numbers <- withr::with_seed(1, local({
  normal <- function(n) round(stats::rnorm(n), 3)
  x <- normal(12)
  design <- matrix(normal(120), 40)
  list(
    x = x,
    y = round(exp(x / 2) + normal(12) / 4, 3),
    xn = replace(normal(12), c(3, 8), NA),
    p = round(stats::runif(12, 0.001, 0.999), 4),
    f32 = c(0.5, -1.25, 3, 2.75, -0.125, 8, 1.5, -4),
    nv = c(a = 1.5, b = 4, c = 0.25, d = 3),
    long = normal(100),
    trait = round(drop(design %*% c(1, -0.5, 0)) + normal(40), 3),
    i = c(3L, 1L, 4L, 1L, 5L, 9L, 2L, 6L, 5L, 3L, 5L, 8L),
    idx = c(3L, 1L, 2L),
    one = 2L,
    pos = cumsum(sample(5:200, 12)),
    case = sample(rep(0:1, 20)),
    g = c(0L, 1L, 2L, NA, 1L, 0L, 0L, 2L, 1L, NA, 0L, 1L),
    b = c(TRUE, FALSE, TRUE, TRUE, FALSE, FALSE, TRUE, FALSE, TRUE, FALSE, FALSE, TRUE),
    bn = c(TRUE, NA, FALSE, TRUE, FALSE, TRUE, NA, FALSE, TRUE, TRUE, FALSE, FALSE),
    m = matrix(normal(12), 4),
    mn = replace(matrix(normal(12), 4), c(2, 7), NA),
    md = matrix(normal(12) * 2, 4, dimnames = list(paste0("s", 1:4), c("age", "bmi", "ldl"))),
    rows = matrix(normal(12), 4),
    spd = matrix(c(4, 1, 0.5, 1, 3, -1, 0.5, -1, 2), 3),
    design = design,
    im = matrix(c(1L, 2L, 1L, 4L, 0L, NA, 0L, 7L), 4),
    counts = matrix(
      c(12L, 7L, 9L, 15L, 4L, 11L), 2,
      dimnames = list(status = c("control", "case"), genotype = c("AA", "Aa", "aa"))
    ),
    geno = replace(matrix(stats::rbinom(200, 2, 0.35), 40), c(3, 17, 45, 130, 131, 150), NA),
    bm = matrix(normal(12) > 0, 4),
    a = array(normal(24), 2:4)
  )
}))

# These are R's own in both runs.
companions <- list(
  ids = paste0("rs", 1:12),
  group = factor(rep(c("low", "mid", "high"), 4)),
  frame = data.frame(id = letters[1:12], age = seq(20, 75, by = 5))
)

as_ours <- function(name) {
  value <- numbers[[name]]
  switch(name,
    g = ,
    geno = as_longaxis(value, "int8", na_code = -1),
    f32 = as_longaxis(value, "float32"),
    rows = lx_copy(as_longaxis(value), "row_major"),
    as_longaxis(value)
  )
}

# The elements of a value and the attributes that give them meaning, as lists of bare vectors.
normalised <- function(value) {
  ours <- inherits(value, "longaxis")
  if (is.null(value) || !(ours || is.atomic(value) || is.list(value))) {
    return(value)
  }
  classes <- setdiff(oldClass(value), "longaxis")
  meaning <- list(
    names = names(value), dim = dim(value), dimnames = lapply(dimnames(value), as.character),
    class = as.character(classes), levels = attr(value, "levels"), tsp = attr(value, "tsp")
  )
  elements <- if (ours) as.vector(value) else value
  attributes(elements) <- NULL
  c(list(elements = if (is.list(elements)) lapply(elements, normalised) else elements), meaning)
}

differences <- function(expected, found) {
  verdict <- tryCatch(all.equal(expected, found, tolerance = 1e-10), error = conditionMessage)
  if (isTRUE(verdict)) "" else gsub("Component ", "", paste(head(verdict, 3), collapse = "; "))
}

assigned_in <- function(code) {
  if (!is.call(code)) {
    return(character())
  }
  target <- if (identical(code[[1]], quote(`<-`))) code[[2]]
  while (is.call(target)) target <- target[[2]]
  c(as.character(target), unlist(lapply(as.list(code), assigned_in)))
}

# The variables are made anew and have no other holder, so that a write can happen in place.
run_call <- function(code, make, parent) {
  scope <- list2env(companions, parent = parent)
  used <- intersect(names(numbers), all.names(code))
  assigned <- intersect(c(used, names(companions)), assigned_in(code))
  scope$path <- withr::local_tempfile()
  grDevices::pdf(NULL)
  device <- grDevices::dev.cur()
  on.exit(grDevices::dev.off(device), add = TRUE)
  state <- function(variables) lapply(mget(variables, scope), normalised)

  result <- tryCatch(error = identity, suppressWarnings({
    for (name in used) assign(name, make(name), scope)
    set.seed(1)
    list(value = normalised(eval(code, scope)), assigned = state(assigned))
  }))
  kept <- setdiff(intersect(used, names(scope)), assigned)
  list(result = result, changed = differences(lapply(numbers[kept], normalised), state(kept)))
}

# Its outcome is "same", "error" or "different", or "invalid" if it fails on R's own data.
compare_call <- function(code) {
  unmasked <- as.environment(match("package:longaxis", search()) + 1)
  base <- run_call(code, function(name) numbers[[name]], unmasked)
  ours <- run_call(code, as_ours, globalenv())
  verdict <- if (inherits(base$result, "error")) {
    c("invalid", conditionMessage(base$result))
  } else if (inherits(ours$result, "error")) {
    c("error", conditionMessage(ours$result))
  } else {
    found <- differences(base$result, ours$result)
    c(if (nzchar(found)) "different" else "same", found)
  }
  c(call = one_line(code), outcome = verdict[[1]], message = verdict[[2]], changed = ours$changed)
}

one_line <- function(code) {
  paste(trimws(deparse(code, width.cutoff = 500)), collapse = " ")
}

expect_no_calls <- function(calls, problem, messages = calls$message, ok = nrow(calls) == 0) {
  lines <- paste0("  ", calls$call, "\n      ", messages)
  expect(ok, paste(c(paste0(nrow(calls), " calls ", problem, ":"), lines), collapse = "\n"))
}

everyday_calls <- parse(test_path("everyday-calls.R"), keep.source = FALSE)
outcomes <- withr::with_preserve_seed(
  as.data.frame(do.call(rbind, lapply(everyday_calls, compare_call)))
)

test_that("the table has 300 or more distinct calls, all of which work on R's own data", {
  expect_gte(nrow(outcomes), 300)
  expect_no_calls(outcomes[duplicated(outcomes$call), ], "are repeated")
  expect_no_calls(outcomes[outcomes$outcome == "invalid", ], "fail on R's own data")
})

test_that("at least 95% of everyday calls give base R's result", {
  expect_no_calls(
    outcomes[outcomes$outcome != "same", ], paste("of", nrow(outcomes), "fail or differ"),
    ok = mean(outcomes$outcome == "same") >= 0.95
  )
})

test_that("no call changes a variable that it does not assign to", {
  changing <- outcomes[nzchar(outcomes$changed), ]
  expect_no_calls(changing, "change their data", changing$changed)
})

test_that("only the listed tests of identity and class differ without an error", {
  listed <- vapply(identity_tests, one_line, "")
  is_listed <- outcomes$call %in% listed
  differs <- outcomes$outcome == "different"
  expect_no_calls(outcomes[differs & !is_listed, ], "differ in silence")
  expect_no_calls(outcomes[is_listed & !differs, ], "are listed, but do not differ in silence")
  expect_identical(setdiff(listed, outcomes$call), character())
})

test_that("the help names each function that tells our arrays from R's", {
  code_in <- function(rd) {
    if (identical(attr(rd, "Rd_tag"), "\\code")) {
      paste(unlist(rd), collapse = "")
    } else if (is.list(rd)) {
      unlist(lapply(rd, code_in))
    }
  }
  page <- tools::Rd_db("longaxis")[["longaxis-values.Rd"]]
  functions <- vapply(identity_tests, function(code) as.character(code[[1]]), "")
  expect_identical(setdiff(functions, sub("[(].*", "", code_in(page))), character())
})

test_that("the comparison sees values, names and shape, but not how numbers are stored", {
  differ <- function(a, b) nzchar(differences(normalised(a), normalised(b)))
  expect_false(differ(list(matrix(1:4, 2)), list(as_longaxis(matrix(c(1, 2, 3, 4), 2)))))
  expect_true(differ(list(1:2), list(as_longaxis(c(1, 2 + 1e-8)))))
  expect_true(differ(c(1, NA), c(1, -1)))
  expect_true(differ(c(TRUE, FALSE), 1:0))
  expect_true(differ(c(a = 1), 1))
  expect_true(differ(matrix(1:2), 1:2))
  expect_true(differ(matrix(1, dimnames = list("a", "b")), matrix(1)))
  expect_true(differ(factor("a"), factor("b")))
  expect_true(differ(data.frame(v = 1, row.names = "a"), data.frame(v = 1)))
})
