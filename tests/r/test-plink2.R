test_that("the association example gives plink2's results", {
  study <- local_study(968, 3000)$path
  ours <- run_example("association.R", study)
  plink2 <- function(...) {
    options <- c("--bfile", study, "--out", study, "--mind 0.1 --geno 0.05 --maf 0.01", ...)
    expect_identical(system2("plink2", c(options, "--threads 1 --memory 1024"), FALSE), 0L)
  }
  read <- function(ending) read.delim(paste0(study, ending), check.names = FALSE)

  plink2("--write-snplist --freq --pca 10 meanimpute")
  variants <- readLines(paste0(study, ".snplist"))
  frequencies <- read(".afreq")
  frequencies <- frequencies[match(variants, frequencies$ID), ]
  components <- read(".eigenvec")
  expect_identical(dimnames(ours$g), list(components$IID, variants))
  expect_true(all(dim(ours$g) < c(968, 3000)) && anyNA(ours$g))
  # plink2 prints 6 digits.
  expect_lt(max(abs(ours$results$frequency - frequencies$ALT_FREQS)), 1e-6)
  eigenvalues <- scan(paste0(study, ".eigenval"), quiet = TRUE)
  expect_equal(ours$pca$sdev^2 * (nrow(ours$g) - 1) / ncol(ours$g), eigenvalues, tolerance = 1e-5)
  theirs <- as.matrix(components[paste0("PC", 1:10)])
  scores <- ours$pca$x
  signed_lengths <- sqrt(colSums(scores^2)) * sign(colSums(scores * theirs))
  expect_lt(max(abs(sweep(scores, 2, signed_lengths, "/") - theirs)), 1e-5)

  covariates <- data.frame(IID = components$IID, age = ours$people$age, theirs)
  write.table(covariates, paste0(study, ".covar"), quote = FALSE, row.names = FALSE)
  plink2(
    "--glm omit-ref hide-covar --covar-variance-standardize --covar", paste0(study, ".covar"),
    "--pheno", paste0(study, ".pheno"), "--pheno-name trait"
  )
  fits <- read(".trait.glm.linear")
  expect_identical(rownames(ours$results), fits$ID)
  expect_equal(unname(ours$freedom) + 13, fits$OBS_CT)
  expect_lt(max(abs(ours$results$beta - fits$BETA) / fits$SE), 1e-3)
  expect_lt(max(abs(ours$results$se / fits$SE - 1)), 1e-4)
  expect_lt(max(abs(log(ours$results$p / fits$P))), 1e-2)
  expect_identical(rownames(ours$results)[ours$hits], fits$ID[head(order(fits$P), 5)])
  expect_gt(file.size(paste0(study, ".png")), 5000)
})

test_that("the association example copes with missing traits and with p below 1e-308", {
  study <- local_study(968, 600)
  file <- paste0(study$path, ".pheno")
  people <- read.delim(file)
  counts <- study$truth$counts[, 1]
  people$trait <- replace(people$trait + 1000 * counts, 1:2, c(NA, -9))
  write.table(people[-96, ], file, sep = "\t", quote = FALSE, row.names = FALSE)
  ours <- run_example("association.R", study$path)
  expect_false(any(people$IID[c(1, 2, 96)] %in% rownames(ours$g)))
  expect_identical(ours$people$trait, people$trait[match(rownames(ours$g), people$IID)])
  top <- ours$hits[[1]]
  expect_identical(rownames(ours$results)[[top]], colnames(study$truth$counts)[[1]])
  expect_identical(ours$results$p[[top]], 0)
  expect_true(all(is.finite(ours$height)))
})
