test_that("a C-order and a Fortran-order file give the same x[i, j]", {
  m <- matrix(1:6, 2)
  for (fortran in c(TRUE, FALSE)) {
    path <- withr::local_tempfile()
    fields <- "{'descr': '|u1', 'fortran_order': %s, 'shape': (2, 3)}"
    header <- sprintf("%-117s\n", sprintf(fields, if (fortran) "True" else "False"))
    magic <- c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, 118, 0)))
    writeBin(c(magic, charToRaw(header), as.raw(if (fortran) m else t(m))), path)
    for (x in list(lx_load(path), lx_load(path, "map"))) {
      expect_identical(outer(1:2, 1:3, Vectorize(function(i, j) x[i, j])), m)
      expect_identical(as.vector(x[2:5]), m[2:5])
    }
  }
})

test_that("archives keep their arrays and names", {
  arrays <- list(weights = diag(2), "\u00e9" = 1:3)
  for (extension in c(".npz", ".safetensors")) {
    path <- withr::local_tempfile(fileext = extension)
    lx_save_all(arrays, path, compress = extension == ".npz")
    expect_identical(lapply(lx_load_all(path), plain), arrays)
    expect_identical(plain(lx_load(path, member = "weights")), diag(2))
    expect_error(lx_load(path, member = "bias"), "bias")
  }
})

test_that("one array can be saved compressed", {
  path <- withr::local_tempfile(fileext = ".npz")
  lx_save(numeric(1e4), path, compress = TRUE)
  expect_lt(file.size(path), 8000)
  expect_identical(plain(lx_load(path)), numeric(1e4))
})

test_that("a created file is float64 when its dtype is NULL, as other new arrays are", {
  expect_identical(lx_dtype(lx_create_file(withr::local_tempfile(), 2, dtype = NULL)), "float64")
})

test_that("writes reach a created file, and a read-only mapping refuses them", {
  path <- withr::local_tempfile(pattern = "with space")
  x <- lx_create_file(path, c(2, 2), "int8", na_code = -1)
  x[2, ] <- c(5, NA)
  lx_flush(x)
  mapped <- lx_load(path, "map", na_code = -1)
  expect_identical(as.array(mapped), matrix(c(0L, 5L, 0L, NA), 2))
  expect_error(mapped[1] <- 1, "lx_copy")
})

test_that("every format records the code for NA, and whether the elements are logical", {
  g <- as_longaxis(c(2, NA, 1), "int8", na_code = -1)
  arrays <- list(
    g = g, flipped = 2L - g, above = g > 1, none = g[-2], r = c(NA, 7L), flags = c(NA, TRUE),
    wide = as_longaxis(bit64::as.integer64(c(NA, 5)), "uint64")
  )
  for (extension in c(".npy", ".npz", ".safetensors")) {
    path <- withr::local_tempfile(fileext = extension)
    for (x in arrays) {
      lx_save(x, path)
      expect_identical(plain(lx_load(path)), plain(x))
    }
    if (extension == ".npy") next
    lx_save_all(arrays, path)
    expect_identical(lapply(lx_load_all(path), plain), lapply(arrays, plain))
  }
  path <- withr::local_tempfile(fileext = ".npy")
  lx_save(g, path)
  expect_identical(mean(lx_load(path, "map"), na.rm = TRUE), 1.5)
  lx_na_code(g) <- NULL
  lx_save(g, path)
  expect_identical(plain(lx_load(path)), c(2L, -1L, 1L))
  expect_identical(plain(lx_load(path, na_code = 2)), c(NA, -1L, 1L))
})

test_that("the code in a file counts over the one that is given", {
  path <- withr::local_tempfile()
  g <- as_longaxis(c(3, NA, 1), "int8", na_code = -1)
  lx_save(2L - g, path)
  expect_warning(x <- lx_load(path, na_code = -1), "records -32768")
  expect_identical(plain(x), c(-1L, NA, 1L))
  expect_silent(lx_load(path, na_code = -32768))
  lx_free(lx_create_file(path, 2, "uint8", na_code = 0, overwrite = TRUE))
  expect_identical(plain(lx_load(path)), c(NA_integer_, NA))
})

test_that("creating over a file takes overwrite", {
  path <- withr::local_tempfile()
  lx_save(1:3, path)
  expect_error(lx_create_file(path, 2), "overwrite", class = "longaxis_io")
  expect_identical(plain(lx_load(path)), 1:3)
  lx_create_file(path, 2, overwrite = TRUE)
  expect_identical(plain(lx_load(path)), c(0, 0))
})

test_that("a writable mapping holds off a save until it is dropped", {
  path <- withr::local_tempfile()
  x <- lx_create_file(path, 2)
  expect_error(lx_save(1:3, path), "mapped for writing", class = "longaxis_io")
  lx_save(x, path)
  x[1] <- 7
  expect_identical(plain(lx_load(path)), c(7, 0))
  rm(x)
  lx_save(1:3, path)
  expect_identical(plain(lx_load(path)), 1:3)
})

test_that("metadata is read and written back", {
  path <- withr::local_tempfile(fileext = ".safetensors")
  metadata <- c(format = "pt", "\u00e9" = "\u4e16")
  lx_save(diag(2), path, metadata = as.list(metadata))
  lx_save_all(lx_load_all(path), path)
  lx_save(lx_load(path), path)
  expect_identical(lx_load_metadata(path), metadata)
  lx_save_all(lx_load_all(path), path, metadata = character())
  expect_length(lx_load_metadata(path), 0)
  for (wrong in list("pt", c(epoch = 1), c(format = NA_character_))) {
    expect_error(lx_save(1, path, metadata = wrong), "named strings")
  }
})

test_that("a raw file is copied, in either byte order", {
  path <- withr::local_tempfile()
  for (endian in c("little", "big")) {
    writeBin(c(1L, 258L), path, endian = endian)
    x <- lx_load_raw(path, "int32", big_endian = endian == "big")
    expect_identical(as.vector(x), c(1L, 258L))
    expect_false(lx_is_read_only(x))
  }
})

test_that("a missing or truncated file is an error", {
  path <- withr::local_tempfile()
  expect_error(lx_load(path), basename(path), class = "longaxis_io")
  lx_save(1:100, path)
  writeBin(readBin(path, "raw", 200), path)
  expect_error(lx_load(path), basename(path), class = "longaxis_format")
})

test_that("a path keeps its letters in a locale that lacks them", {
  folder <- withr::local_tempdir()
  output <- output_of(arguments = folder, env = "LC_ALL=C", {
    path <- paste0(commandArgs(TRUE), "/", intToUtf8(c(0xe9, 0x20, 0x4e16)))
    longaxis::lx_save(1:4, path)
    cat(sum(longaxis::lx_load(path, "map")), fill = TRUE)
  })
  expect_identical(output, "10")
  expect_identical(charToRaw(list.files(folder)), charToRaw("\u00e9 \u4e16"))
})

test_that("a path that is not valid text is still reported", {
  path <- paste0(tempfile(), rawToChar(as.raw(0xff)))
  expect_s3_class(tryCatch(lx_load(path), error = identity), "longaxis_io")
})

test_that("an array past the budget spills", {
  local_memory_limit(2^22)
  expect_error(lx_ones(2^20), class = "longaxis_out_of_memory")
  lx_set_spill_directory(withr::local_tempdir())
  withr::defer(lx_set_spill_directory(NULL))
  expect_identical(cumsum(lx_ones(2^20))[2^20], 2^20)
})

test_that("setting the spill directory gives the earlier one", {
  folder <- withr::local_tempdir()
  expect_null(lx_set_spill_directory(folder))
  expect_identical(lx_set_spill_directory(NULL), folder)
  expect_null(lx_spill_directory())
})

test_that("DLPack shares memory, and a tensor is taken once", {
  x <- as_longaxis(matrix(1:6, 2))
  for (legacy in c(FALSE, TRUE)) {
    tensor <- lx_to_dlpack(x, legacy, lx_device_stream("cpu"))
    shared <- lx_from_dlpack(tensor)
    shared[2, 3] <- legacy
    expect_identical(x[2, 3], as.integer(legacy))
    expect_error(lx_from_dlpack(tensor), "used already")
  }
  expect_true(lx_is_read_only(lx_from_dlpack(lx_to_dlpack(t(x)))))
  expect_error(lx_to_dlpack(t(x), legacy = TRUE), class = "longaxis_read_only")
  expect_error(lx_from_dlpack(x), "tagged")
})

test_that("elements move as bytes", {
  x <- lx_zeros(3, "int16")
  lx_write_bytes(x, as.raw(c(1, 1)), from = 2)
  expect_identical(as.vector(x), c(0L, 257L, 0L))
  expect_identical(lx_read_bytes(x, 2), as.raw(c(1, 1, 0, 0)))
  expect_identical(as.raw(as_longaxis(as.raw(254:255))), as.raw(254:255))
  expect_error(lx_write_bytes(x, raw(8)), class = "longaxis_out_of_range")
})
