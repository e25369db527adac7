# The calls of bench/c/call_cost.c, from R. A result is freed by the collector, which is timed too.
library(longaxis, warn.conflicts = FALSE)

time_calls <- function(name, calls, call) {
  round_seconds <- function() system.time(for (i in seq_len(calls)) call())[["elapsed"]]
  cat(sprintf("%-22s %12.3f us\n", name, 1e6 * min(replicate(15, round_seconds())) / calls))
}

small <- lx_ones(16, dtype = "float32")
large <- lx_ones(2^28, dtype = "float32")
time_calls("add, 16 elements", 2000, function() lx_add(small, small))
time_calls("sum, 16 elements", 2000, function() lx_sum(small))
time_calls("sum, 2^28 elements", 5, function() lx_sum(large))
