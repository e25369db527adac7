# Runs a program of examples/r here, and gives its variables.
run_example <- function(name, ...) {
  variables <- list2env(list(commandArgs = function(trailingOnly) arguments), parent = globalenv())
  arguments <- c(...)
  source(test_path("..", "..", "examples", "r", name), local = variables)
  variables
}

local_study <- function(people, variants, test = parent.frame()) {
  study <- file.path(withr::local_tempdir(.local_envir = test), "study")
  list(path = study, truth = run_example("simulate_study.R", study, people, variants))
}
