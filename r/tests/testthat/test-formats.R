chunks_decoded_by <- function(code) {
  count <- function() longaxis:::native(longaxis:::R_swig_lx_decoded_chunks)
  before <- count()
  force(code)
  count() - before
}

local_path <- function(name, test = parent.frame()) {
  file.path(withr::local_tempdir(.local_envir = test), name)
}

# Of counts that have dimnames, with variants by column and four people to a byte.
write_bed <- function(counts, path) {
  writeLines(paste("family", rownames(counts), "0 0 0 -9"), sub("bed$", "fam", path))
  writeLines(paste(1, colnames(counts), "0 1 A G"), sub("bed$", "bim", path))
  codes <- matrix(match(counts, c(2, NA, 1, 0)) - 1, nrow = 4)
  writeBin(as.raw(c(0x6c, 0x1b, 1, base::colSums(codes * 4^(0:3)))), path)
}

genotypes <- matrix(c(0:2, NA, 2L), 8, 5, dimnames = list(letters[1:8], paste0("rs", 1:5)))
scores <- matrix(c(1.5, -2, 1 / 3, 4e-20, NA, 6), 3, dimnames = list(c("u", "\u00e9", "w"), 1:2))
colnames(scores) <- c("a", "b, c")

# ---- Stored arrays ----

for (ending in c(".zarr", ".h5")) {
  test_that(paste("a file lists its members, and keeps their codes:", ending), {
    path <- local_path(paste0("x", ending))
    arrays <- list(g = as_longaxis(unname(genotypes), "int8", na_code = -1), w = c(0.5, 2))
    refusal <- error_of(lx_save_all(arrays, path, chunks = c(4, 2)))
    skip_if(grepl("plug-in", refusal), refusal)
    members <- lx_members(path)
    expect_s3_class(members, "data.frame")
    expect_identical(as.list(members), list(
      name = c("g", "w"), dtype = c("int8", "float64"), shape = list(c(8, 5), 2),
      chunks = list(c(4, 2), 2), na_code = c(-1, NA), refusal = c(NA_character_, NA)
    ))
    mapped <- lx_load_all(path, "map")
    expect_identical(lapply(round_trip(mapped), plain), lapply(arrays, plain))
    expect_error(lx_load(path, "map_writable", "g"), class = "longaxis_unsupported")
  })
}

test_that("a .bed file gives counts, NA and ids", {
  path <- local_path("g.bed")
  write_bed(genotypes, path)
  for (x in list(lx_load(path), lx_load(path, "map"), lx_load_all(path, "map")[[1]])) {
    expect_identical(plain(round_trip(x)), genotypes)
    expect_equal(colMeans(x, na.rm = TRUE), base::colMeans(genotypes, na.rm = TRUE))
    expect_identical(x["b", "rs1"], genotypes["b", "rs1"])
  }
  expect_null(dimnames(lx_load(path, dimnames = FALSE)))
  expect_identical(lx_load_labels(path, 2), colnames(genotypes))
  expect_error(lx_load_labels(path, 0), "1 or 2")
})

test_that("a large part of a stored array is no copy, whatever the subscripts", {
  counts <- matrix(c(0:2, NA, 2L, 1L, 1L), 2048, 1400)
  dimnames(counts) <- list(paste0("p", 1:2048), paste0("rs", 1:1400))
  paths <- c(local_path("g.bed"), local_path("g.zarr"))
  write_bed(counts, paths[[1]])
  lx_save(lx_copy(as_longaxis(counts, "int8", -1), "row_major"), paths[[2]], chunks = c(300, 500))
  people <- seq_len(2048) %% 9 > 0
  variants <- seq_len(1400) %% 13 > 0
  for (path in paths) {
    g <- lx_load(path, "map")
    dimnames(g) <- dimnames(counts)
    for (code in expression(
      g[people, variants], g[-5, ], g[-1, -(3:4)], g[, which(variants)], g[2048:1, variants],
      (g * 2)[people, ][, 1:1300], t(g)[colnames(g)[variants], rev(which(people))]
    )) {
      expect_identical(chunks_decoded_by(part <- eval(code)), 0, label = deparse1(code))
      expected <- eval(code, list(g = counts))
      expect_identical(colSums(part, na.rm = TRUE), base::colSums(expected, na.rm = TRUE))
      expected[2, 3] <- part[2, 3] <- 1L
      expect_true(identical(plain(part), expected), label = deparse1(code))
    }
  }
})

test_that("a stored array decodes only the chunks that are needed", {
  path <- local_path("x.zarr")
  values <- matrix(c(1:5, NA), 1000, 600)
  expectations <- list(
    c(quote(x), 0), c(quote(utils::capture.output(x)), 1), c(quote(x[700, 3]), 1),
    c(quote(x[, 2]), 4), c(quote(x[c(900, 2), 5]), 2), c(quote(head(x)), 3),
    c(quote(serialize(t(x), NULL)), 0), c(quote(sprintf("%f", lx_slice(x, list(1:9, 1)))), 1)
  )
  for (dtype in c("float64", "int32")) {
    lx_save(as_longaxis(values, dtype), path, chunks = c(250, 200))
    for (each in expectations) {
      decoded <- chunks_decoded_by({
        x <- lx_load(path, "map")
        eval(each[[1]])
      })
      expect_identical(decoded, each[[2]], label = paste(dtype, deparse(each[[1]])))
      lx_free(x)
    }
  }
})

test_that("sums and products of a stored array with NA take one pass, within a small budget", {
  path <- local_path("x.zarr")
  values <- matrix(1:4, 2000, 2000)
  values[3, 5] <- NA
  lx_save(as_longaxis(values, "int32"), path, chunks = c(200, 200))
  local_memory_limit(lx_live_bytes() + 12 * 2^20)
  for (summary in expression(colSums(x), rowMeans(x), colMeans(x, TRUE), x %*% rep(1, 2000))) {
    x <- lx_load(path, "map")
    expect_lt(chunks_decoded_by(found <- with_nans(eval(summary))), 150) # it has 100
    expect_identical(found, with_nans(eval(summary, list(x = values))))
    lx_free(x)
  }
})

test_that("a stored array keeps its file until that is replaced", {
  path <- local_path("x.zarr")
  values <- matrix(as.double(1:6000), 60)
  lx_save_all(list(a = 1, "\u00e9" = values), path, chunks = c(25, 30))
  x <- lx_load(path, "map", "\u00e9")
  views <- list(x, t(x), lx_flip(x, 2))
  bytes <- serialize(views, NULL)
  expect_lt(length(bytes), length(values))
  expect_identical(lapply(unserialize(bytes), plain), list(values, t(values), values[, 100:1]))
  part <- lx_slice(x, list(2:3, 5:9))
  expect_identical(chunks_decoded_by(serialize(part, NULL)), 0)
  expect_identical(plain(round_trip(part)), values[2:3, 5:9])
  results <- parallel::mclapply(1:2, function(i) list(x, sum(x[, i])), mc.cores = 2)
  expect_identical(lapply(results[[2]], plain), list(values, sum(values[, 2])))
  lx_save_all(list("\u00e9" = values), path)
  expect_match(error_of(sum(unserialize(bytes)[[1]])), "changed or replaced")
})

test_that("a part of a mapped .npz member keeps its file", {
  path <- local_path("x.npz")
  lx_save_all(list(a = 1, b = 1:1e4), path)
  part <- lx_slice(lx_load(path, "map", "b"), 2:9000)
  expect_lt(length(serialize(part, NULL)), 9000)
  expect_identical(plain(round_trip(part)), 2:9000)
})

# ---- Text ----

test_that("what base R writes loads as base R reads it", {
  path <- local_path("t.txt")
  writers <- list(
    list(utils::write.csv, utils::read.csv), list(utils::write.csv2, utils::read.csv2),
    list(utils::write.table, utils::read.table)
  )
  for (each in writers) {
    each[[1]](scores, path, fileEncoding = "UTF-8")
    table <- each[[2]](path, header = TRUE, row.names = 1, check.names = FALSE, encoding = "UTF-8")
    expect_equal(plain(lx_load(path)), as.matrix(table), tolerance = 1e-15)
  }
})

test_that("a saved table has the dimnames, and base R reads it", {
  path <- local_path("t.CSV")
  read <- function(...) {
    as.matrix(utils::read.csv(path, check.names = FALSE, encoding = "UTF-8", ...))
  }
  lx_save(as_longaxis(genotypes, "int8"), path)
  expect_identical(read(row.names = 1), genotypes)
  lx_save(scores, path)
  expect_equal(read(row.names = 1), scores, tolerance = 1e-15)
  lx_save(scores, path, row_names = FALSE, column_names = c("x", "y"))
  expect_identical(dimnames(read()), list(NULL, c("x", "y")))
  expect_error(lx_save(scores, path, row_names = NA), "row_names")
})

test_that("each option reaches the reader, and columns count from 1", {
  path <- local_path("t.txt")
  writeLines(c("9", "0|1|2", "7|1,5|?", "8|3|4"), path)
  load <- function(...) {
    lx_load(
      path, ...,
      skip_lines = 1, separator = "|", decimal = ",", header = TRUE, row_names = TRUE,
      missing_words = "?", dtype = "float32"
    )
  }
  expected <- matrix(c(1.5, 3, NA, 4), 2, dimnames = list(7:8, 1:2))
  expect_identical(lx_dtype(load()), "float32")
  expect_equal(plain(load()), expected)
  expect_equal(plain(load(columns = 2)), expected[, 2, drop = FALSE])
  expect_equal(plain(round_trip(load("map", columns = "1"))), expected[, 1, drop = FALSE])
  expect_error(load(columns = 0), "positions from 1")
})
