test_that("the association example finds the causal variants among more than 2^32 genotypes", {
  study <- local_study(44000, 110000)
  ours <- run_example("association.R", study$path)
  expect_identical(lx_memory_limit(), 2^30)
  expect_gt(length(ours$g), 2^32)
  hits <- rownames(ours$results)[ours$hits]
  expect_setequal(hits, paste0("rs", as.integer(study$truth$causal)))

  # The components tell the populations apart.
  population <- factor((match(rownames(ours$g), study$truth$ids) - 1) %/% 4000)
  for (fit in summary(lm(ours$pca$x ~ population))) expect_gt(fit$r.squared, 0.99)

  for (variant in c(hits, tail(colnames(ours$g), 2))) {
    fit <- lm(ours$people$trait ~ as.vector(ours$g[, variant]) + ours$people$age + ours$pca$x)
    ratios <- unlist(ours$results[variant, c("beta", "se", "p")]) / coef(summary(fit))[2, -3]
    expect_lt(max(abs(ratios - 1)), 1e-7)
  }
})
