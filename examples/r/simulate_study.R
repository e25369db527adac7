# Makes up a study for association.R: STUDY.bed, .bim, .fam and .pheno.
#
#   ./dev exec Rscript examples/r/simulate_study.R STUDY PEOPLE VARIANTS
#
# The people, a multiple of 44, come from 11 populations that differ in their allele frequencies and
# in the trait, and which ten components can tell apart. Five variants affect the trait. Some people
# and variants have many missing calls.
library(longaxis, warn.conflicts = FALSE)

arguments <- commandArgs(trailingOnly = TRUE)
study <- arguments[[1]]
people <- as.numeric(arguments[[2]])
variants <- as.numeric(arguments[[3]])
stopifnot(people %% 44 == 0)
lx_set_memory_limit(2^28) # so that the garbage of each block is collected soon
set.seed(1)

causal <- round(variants * c(0.08, 0.3, 0.47, 0.66, 0.9))
ancestral <- replace(runif(variants, 0.002, 0.5), causal, 0.3)
drift <- outer(seq(0.2, 0.9, length.out = 11), rep(1, variants)) * rnorm(11 * variants)
frequencies <- plogis(sweep(drift, 2, qlogis(ancestral), "+"))
variant_failures <- replace(ifelse(runif(variants) < 0.01, 0.2, 0.01), causal, 0.01)
person_failures <- array(ifelse(runif(people) < 0.01, 0.3, 0), c(4, people / 44, 11))

# A byte has four people. These are the two bits of one of them, for each population and variant.
draw_bits <- function(place, columns) {
  shape <- c(people / 44, 11, length(columns))
  draw <- function() lx_uniform(shape, dtype = "float32")
  p <- array(frequencies[, columns], c(1, shape[-1]))
  chance <- draw()
  bits <- lx_where(lx_less(chance, p^2), 0, lx_where(lx_less(chance, p * (2 - p)), 2, 3))
  rate <- lx_add(person_failures[place, , ], array(variant_failures[columns], c(1, 1, shape[[3]])))
  lx_multiply(lx_astype(lx_where(lx_less(draw(), rate), 1, bits), "uint8"), 4^(place - 1))
}

bed <- file(paste0(study, ".bed"), "wb")
writeBin(as.raw(c(0x6c, 0x1b, 1)), bed)
for (columns in split(seq_len(variants), seq_len(variants) %/% ceiling(2^24 / people))) {
  writeBin(lx_read_bytes(Reduce(lx_add, lapply(1:4, draw_bits, columns))), bed)
}
close(bed)

ids <- paste0("person", seq_len(people))
chromosome <- rep(1:22, diff(round(variants * c(0, cumsum(30:9)) / sum(30:9))))
writeLines(paste(0, ids, "0 0 0 -9"), paste0(study, ".fam"))
writeLines(
  sprintf("%d rs%d 0 %d A G", chromosome, seq_len(variants), 1000L * seq_len(variants)),
  paste0(study, ".bim")
)

counts <- as.matrix(lx_load(paste0(study, ".bed"), "map")[, causal])
effects <- c(16, -12, 14, -18, 13) / sqrt(people)
age <- round(runif(people, 20, 80))
trait <- drop(replace(counts, is.na(counts), 0.6) %*% effects) + age / 50 +
  rep(rnorm(11), each = people / 11) + rnorm(people)
write.table(
  data.frame(IID = ids, trait = round(trait, 4), age), paste0(study, ".pheno"),
  sep = "\t", quote = FALSE, row.names = FALSE
)
cat("The causal variants are", paste0("rs", as.integer(causal)), "\n")
