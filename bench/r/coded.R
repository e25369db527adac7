# Prints the milliseconds that some calls take on int8 genotypes, with an NA code and without.
library(longaxis, warn.conflicts = FALSE)

plain <- lx_randint(c(2^15, 2^13), -1, 3, dtype = "int8", seed = 1)
coded <- lx_copy(plain)
lx_na_code(coded) <- -1
w <- lx_uniform(ncol(plain), seed = 2)

milliseconds <- function(call, g) {
  once <- function() {
    on.exit(lx_free(result))
    system.time(result <- lx_evaluate(eval(call, list(g = g))))[["elapsed"]]
  }
  1e3 * min(replicate(7, once()))
}

for (call in expression(g == 1, 2L - g, g %*% w)) {
  cat(deparse(call), milliseconds(call, coded), milliseconds(call, plain), sep = "\t")
  cat("\n")
}
