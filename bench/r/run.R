# Times the R package beside base R: what a small call costs, and large ones by the element.
#
#   ./dev exec Rscript bench/r/run.R
library(longaxis, warn.conflicts = FALSE)

best_seconds <- function(call, data, calls, rounds) {
  work <- as.function(list(call), envir = list2env(data))
  round_seconds <- function() system.time(for (i in seq_len(calls)) work())[["elapsed"]]
  min(replicate(rounds, round_seconds())) / calls
}

small <- list(x = as_longaxis(matrix(as.double(1:16), nrow = 4)))
cat("A 4 x 4 array, in microseconds\n")
calls <- expression(
  lx_add(x, x), x + 1, x > 2, sqrt(x), sum(x), colMeans(x), x[2, 3], x[2, 3] <<- 1, x[, 2], t(x),
  order(x), x %*% x, sd(x), c(x, x), which.max(x), pmax(x, 2), cbind(x, x), quantile(x)
)
for (call in calls) {
  cat(sprintf("  %-26s %6.0f\n", deparse(call), 1e6 * best_seconds(call, small, 2000, 10)))
}

set.seed(1)
values <- matrix(runif(2^24), nrow = 2^14)
cat("16384 x 1024 doubles, in milliseconds: longaxis, base R\n")
calls <- expression(sum(x), colMeans(x), which.max(x), x + 1, x[x > 0.5], sd(x), sort(x), order(x))
for (call in calls) {
  computed <- if (identical(call, quote(x + 1))) call("lx_evaluate", call) else call
  ours <- best_seconds(computed, list(x = as_longaxis(values)), 1, 10)
  theirs <- best_seconds(call, list(x = values), 1, 3)
  cat(sprintf("  %-26s %6.0f %6.0f\n", deparse(call), 1e3 * ours, 1e3 * theirs))
}
