library(testthat)
library(longaxis, warn.conflicts = FALSE)

test_check("longaxis")
