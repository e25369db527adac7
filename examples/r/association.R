# A genome-wide association study of a PLINK file that need not fit in memory.
#
#   ./dev exec Rscript examples/r/association.R STUDY
#
# It reads STUDY.bed, .bim, .fam and .pheno, as simulate_study.R makes them, and draws STUDY.png.
library(longaxis, warn.conflicts = FALSE)
lx_set_memory_limit(2^30)
study <- commandArgs(trailingOnly = TRUE)[[1]]
g <- lx_load(paste0(study, ".bed"), "map")
people <- na.omit(read.delim(paste0(study, ".pheno"), row.names = "IID", na.strings = c("NA", -9)))

# Quality control, as plink2 --keep --mind 0.1 --geno 0.05 --maf 0.01. No subset is a copy.
g <- g[rownames(g) %in% rownames(people) & rowMeans(is.na(g)) <= 0.1, ]
frequency <- colMeans(g, na.rm = TRUE) / 2
passes <- colMeans(is.na(g)) <= 0.05 & pmin(frequency, 1 - frequency) >= 0.01
g <- g[, passes]
frequency <- frequency[passes]
cat(nrow(g), "people and", ncol(g), "variants pass quality control\n")

# Ancestry: ten principal components, with the mean in the place of a missing call.
called <- !is.na(g)
dosage <- ifelse(called, sweep(g, 2, 2 * frequency), 0)
pca <- prcomp(dosage, center = FALSE, scale. = sqrt(2 * frequency * (1 - frequency)), rank. = 10)

# trait ~ dosage + age + ancestry, for each variant on the people who have a call for it.
people <- people[rownames(g), ]
y <- people$trait - mean(people$trait)
x <- cbind(1, scale(cbind(people$age, pca$x)))
k <- ncol(x)
xx <- crossprod(called, x[, rep(1:k, k)] * x[, rep(1:k, each = k)])
dim(xx) <- c(ncol(g), k, k) # a matrix of normal equations for each variant
xy <- crossprod(called, x * y)
xd <- crossprod(dosage, x)
explained <- function(a, b) rowSums(a * lx_solve(xx, lx_expand_dims(b, 3)))
dd <- colSums(dosage^2) - explained(xd, xd)
dy <- as.vector(crossprod(dosage, y)) - explained(xd, xy)
yy <- as.vector(crossprod(called, y^2)) - explained(xy, xy)
freedom <- colSums(called) - k - 1
results <- data.frame(frequency, beta = dy / dd, se = sqrt((yy / dd - (dy / dd)^2) / freedom))
log_p <- log(2) + pt(-abs(results$beta / results$se), freedom, log.p = TRUE) # p may round to 0
results$p <- exp(log_p)

hits <- head(order(log_p), 5)
print(results[hits, ], digits = 3)

chromosome <- read.table(paste0(study, ".bim"))[passes, 1]
chromosome <- factor(chromosome, unique(chromosome))
height <- -log_p / log(10)
png(paste0(study, ".png"), width = 900, height = 360)
par(mar = c(4, 4, 1, 1))
plot(height, col = c("grey40", "steelblue")[as.integer(chromosome) %% 2 + 1], pch = 20,
  xaxt = "n", xlab = "chromosome", ylab = expression(-log[10](p)))
axis(1, tapply(seq_along(chromosome), chromosome, mean), levels(chromosome), tick = FALSE)
abline(h = -log10(5e-8), lty = 2)
text(hits, height[hits], rownames(results)[hits], pos = 4)
invisible(dev.off())
