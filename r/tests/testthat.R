library(testthat)
library(longaxis)

test_check("longaxis")
