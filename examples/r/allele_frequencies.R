# Allele frequencies of a genotype file that need not fit in memory.
#
#   ./dev exec Rscript examples/r/allele_frequencies.R [PEOPLE VARIANTS]
#
# Each byte counts one person's copies of a variant: 0, 1 or 2, or -1 where that is unknown.
library(longaxis, warn.conflicts = FALSE)

shape <- as.numeric(commandArgs(trailingOnly = TRUE))
if (length(shape) == 0) shape <- c(500000, 10000)
people <- shape[[1]]
variants <- shape[[2]]
path <- tempfile(fileext = ".npy")
lx_set_memory_limit(256 * 2^20) # from here on, allocating more is an error

# Made-up data, in which 1% is missing and the variants take turns at 20 frequencies.
set.seed(1)
truth <- seq(0.025, 0.5, length.out = 20)
columns <- lapply(truth, function(frequency) {
  counts <- replace(rbinom(people, 2, frequency), runif(people) < 0.01, NA)
  as_longaxis(counts, "int8", na_code = -1)
})
made <- lx_create_file(path, shape, "int8", na_code = -1)
for (i in seq_along(truth)) made[, lx_range(i, by = length(truth))] <- columns[[i]]
lx_free(made)

# The job.
genotypes <- lx_load(path, "map", na_code = -1)
seconds <- system.time(frequencies <- colMeans(genotypes, na.rm = TRUE) / 2)[["elapsed"]]
print(genotypes)
print(head(frequencies))

# Base R on the first columns, since it would need four bytes for each genotype.
some <- seq_len(min(variants, 100))
in_r <- as.matrix(genotypes[, some])
seconds_in_r <- system.time(expected <- base::colMeans(in_r, na.rm = TRUE) / 2)[["elapsed"]]
stopifnot(
  all.equal(frequencies[some], expected),
  abs(frequencies - rep_len(truth, variants)) < 3 / sqrt(people)
)
cat(sprintf(
  "longaxis: %.3f s, %.3f ns for each genotype; base R: %.3f ns\n",
  seconds, 1e9 * seconds / length(genotypes), 1e9 * seconds_in_r / length(in_r)
))
