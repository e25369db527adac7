# Everyday calls, which test-everyday.R runs on R's data and on ours. It also defines the variables.
# A call is here because people type it, whether or not it passes. Both its value and the variables
# that it assigns to are compared.
# nolint start: brace_linter.

# Summaries
sum(xn, na.rm = TRUE)
mean(x, trim = 0.1)
mean(b)
median(xn, na.rm = TRUE)
var(x, y)
sd(f32)
range(xn, na.rm = TRUE)
max(0, x)
prod(p)
quantile(long, c(0.025, 0.975))
IQR(x)
mad(x)
fivenum(long)
summary(xn)
summary(md)
summary(bn)
weighted.mean(x, p)
cumsum(nv)
cummax(x)
diff(pos, lag = 2)
any(bn)
all(x > -10)
anyNA(mn)
c(length(m), nrow(m), NCOL(x), dim(a))

# Apply and its kin
apply(md, 1, sum)
apply(mn, 2, median, na.rm = TRUE)
apply(m, 2, range)
apply(m, c(1, 2), function(v) v^2)
apply(a, c(1, 3), mean)
apply(rows, 1, which.max)
apply(bm, 1, any)
t(apply(md, 1, function(v) v / sum(v)))
apply(geno, 2, function(v) coef(lm(trait ~ v))[2])
sapply(1:3, function(j) m[, j])
sapply(nv, sqrt)
sapply(list(a = x, b = y), quantile)
lapply(idx, function(k) x[seq_len(k)])
vapply(seq_len(ncol(geno)), function(j) mean(geno[, j], na.rm = TRUE), numeric(1))
mapply(function(u, v) u * v, x, y)
Map("+", nv, 1:4)
Reduce("+", x, accumulate = TRUE)
Reduce("+", list(m, m, rows))
Filter(function(v) v > 0, x)
do.call(rbind, list(x, y))
do.call(cbind, lapply(1:3, function(j) m[, j] * j))
replicate(3, mean(sample(x, replace = TRUE)))
sweep(md, 2, colMeans(md))
sweep(m, 1, rowSums(m), "/")
scale(md)
attr(scale(geno), "scaled:center")
outer(nv, nv, "-")
rowMeans(mn, na.rm = TRUE)
colSums(a, dims = 2)
asplit(m, 2)

# Grouping
tapply(x, group, mean)
tapply(x, list(group, b), sum)
tapply(y, g, median)
split(x, group)
split(ids, g)
unsplit(lapply(split(x, group), rev), group)
aggregate(x, list(group = group), mean)
aggregate(y ~ g, FUN = mean)
aggregate(design, list(case = case), mean)
c(by(x, group, mean))
ave(x, group)
ave(x, g, FUN = cumsum)
cut(x, 3)
cut(long, quantile(long), include.lowest = TRUE)
findInterval(x, c(-1, 0, 1))
factor(g, levels = 0:2, labels = c("AA", "Aa", "aa"))
as.factor(i)
interaction(g, b)
table(g, useNA = "ifany")
table(geno[, 1], case)
table(group, x > 0)
prop.table(table(i))
prop.table(counts, 1)
addmargins(counts)
margin.table(counts, 2)
as.table(counts)
xtabs(i ~ group + b)
ftable(table(group, g, b))
rowsum(design, case)
rowsum(x, group)
tabulate(i)
rle(i)
reorder(group, x, median)

# Selection, matching and order
x[-1]
x[b]
x[bn]
x[idx]
x[c(1, NA)]
x[20]
x[0]
x[[3]]
xn[!is.na(xn)]
long[long > 1]
ids[order(x)]
ids[b]
letters[i]
m[2, ]
m[, 2, drop = FALSE]
m[m[, 1] > 0, ]
m[cbind(1:3, 3:1)]
rows[-1, c(TRUE, FALSE, TRUE)]
a[, , 2]
geno[complete.cases(geno), ]
geno[, colMeans(is.na(geno)) < 0.05]
head(long)
tail(design, 3)
subset(x, x > 0)
which(bn)
which(md > 1, arr.ind = TRUE)
which.min(nv)
match(c(3, 9), i)
i %in% c(1, 2)
setdiff(i, idx)
union(i, idx)
intersect(i, idx)
unique(g)
unique(im)
duplicated(i)
sort(nv, decreasing = TRUE)
sort(xn, na.last = TRUE)
sort(long)[1:5]
order(i, -x)
order(group, x)
rank(xn, na.last = "keep")
rev(nv)
is.unsorted(pos)
na.omit(mn)
na.exclude(g)
sample(x, 5)
sample(ids, 3, prob = p)

# Names and dimnames
names(nv)
nv["b"]
nv[["c"]]
names(which.max(nv))
names(nv)[nv > 2]
setNames(x, ids)
unname(md)
dimnames(t(md))
rownames(md)[order(md[, "age"])]
md["s2", "bmi"]
md[, c("age", "ldl")]
colMeans(md)
nv * 2
log(abs(md))
c(nv, e = 5)
unlist(list(u = nv, v = idx))

# Arithmetic and recycling
x + y
x * 1:2
1:12 - x
m + 1:4
m * 1:3
m / rows
t(t(md) - colMeans(md))
i %/% 2L
pos %% 7
-x^2
i / 2L
b + b
!bn
b & bn
xor(b, x > 0)
g == 1
2L - g
g * 100L
f32 * 2 + 1
f32 / 3
exp(x) / (1 + exp(x))
-log10(p)
log1p(i)
sqrt(abs(xn))
round(md, 1)
signif(p, 2)
floor(x) + sign(y)
atan2(y, x)
choose(i, 2)
lgamma(i)
pmin(p * 12, 1)
pmax(0, m)
bitwAnd(i, 1L)
is.finite(x / (i - 1))
isTRUE(all.equal(x, x + 1e-12))

# Building and converting
c(0, x)
c(i, b, f32)
append(x, 99, after = 2)
rep(idx, times = 3:1)
rep(ids[1:3], idx)
seq(min(x), max(x), length.out = 5)
seq_along(long)
matrix(x, 3, byrow = TRUE)
array(x, c(2, 3, 2))
cbind(x, y)
cbind(1, design)
rbind(md, total = colSums(md))
cbind(ids, i)
as.integer(x)
as.numeric(g)
as.logical(g)
as.character(i)
as.matrix(nv)
as.list(nv)
as.Date(pos, origin = "2020-01-01")
combn(idx, 2)

# Matrices and linear algebra
t(x)
m %*% spd
drop(m %*% idx)
t(design) %*% design
crossprod(design, trait)
tcrossprod(md)
idx %o% idx
solve(spd)
solve(crossprod(design), crossprod(design, trait))
chol2inv(chol(spd))
backsolve(chol(spd), idx)
det(spd)
eigen(spd)$values
svd(design)$d
qr.solve(design, trait)
qr(rows)$rank
diag(spd)
diag(idx)
spd + diag(3)
spd[upper.tri(spd)]
row(m) == col(m)
kronecker(diag(2), spd)
norm(m, "F")
isSymmetric(spd)
cov2cor(spd)
aperm(a, c(2, 1, 3))
max.col(m, "first")

# Genotypes
colMeans(geno, na.rm = TRUE) / 2
pmin(colMeans(geno, na.rm = TRUE), 2 - colMeans(geno, na.rm = TRUE)) / 2
rowSums(is.na(geno))
colSums(geno == 1, na.rm = TRUE)
apply(geno + 1L, 2, tabulate, nbins = 3)
cor(geno, use = "pairwise.complete.obs")^2
tcrossprod(scale(na.omit(geno))) / ncol(geno)
ifelse(is.na(geno), 0, geno) %*% c(0.1, -0.2, 0.3, 0, 0.5)
c("AA", "Aa", "aa")[g + 1]
median(qchisq(p, 1, lower.tail = FALSE)) / qchisq(0.5, 1)
p.adjust(p, "BH")

# Models
coef(lm(y ~ x))
coef(summary(lm(trait ~ design + geno[, 1])))
coef(lm(y ~ xn + factor(g), weights = p))
coef(lm(y ~ poly(x, 2)))
coef(lm(y ~ x + I(x^2), subset = i > 1))
coef(lm(design ~ trait))
residuals(lm(y ~ xn, na.action = na.exclude))
predict(lm(y ~ x), data.frame(x = p), interval = "confidence")
confint(lm(y ~ x * b))
anova(lm(y ~ x + group))[["Pr(>F)"]]
TukeyHSD(aov(y ~ group))$group
lm.fit(cbind(1, design), trait)$coefficients
model.matrix(~ x + group)
coef(glm(case ~ design, family = binomial))
AIC(glm(i ~ x + offset(log(pos)), family = poisson))
coef(glm(cbind(i, 10 - i) ~ x, family = binomial))
round(coef(nls(y ~ u * exp(v * x), start = list(u = 1, v = 0.3))), 6)
optim(c(0, 1), function(w) sum((y - w[1] - w[2] * x)^2))$par
optim(nv, function(w) sum((w - 1:4)^2))$par
optimize(function(mu) sum((x - mu)^2), range(x))$minimum
uniroot(function(mu) sum(x - mu), c(-5, 5))$root

# Statistical tests
t.test(x, y, paired = TRUE)$p.value
t.test(trait ~ case)$conf.int
wilcox.test(x, y)$p.value
cor.test(x, y, method = "spearman")$estimate
chisq.test(counts)$expected
chisq.test(geno[, 2], case)$p.value
fisher.test(counts)$p.value
binom.test(sum(b), length(b))$p.value
prop.test(idx, idx + 10)$p.value
ks.test(long, "pnorm")$statistic
shapiro.test(long)$p.value
kruskal.test(x, group)$p.value

# Multivariate methods
cor(x, y)
cor(design, trait, method = "spearman")
cov(md)
prcomp(design, scale. = TRUE)$sdev
abs(prcomp(md)$x)
kmeans(design, 2)$cluster
as.matrix(dist(md))
cutree(hclust(dist(design)), 3)
abs(cmdscale(dist(design)))
mahalanobis(design, colMeans(design), cov(design))

# Smoothers and time series
density(long)$y
ecdf(long)(x)
approx(pos, y, n = 5)
splinefun(pos, y)(50)
lowess(x, y)
fitted(loess(trait ~ design[, 1]))
smooth.spline(pos, y, df = 4)$y
runmed(long, 5)
ts(x, start = 2000, frequency = 4)
filter(long, rep(1 / 3, 3))
acf(long, plot = FALSE)$acf
coef(arima(long, order = c(1, 0, 0)))
decompose(ts(long, frequency = 4))$figure
embed(x, 3)
Mod(fft(x))

# Distributions
dnorm(x, mean(x), sd(x))
2 * pnorm(-abs(nv))
pt(x, 5)
qnorm(p)
pchisq(md^2, 1, lower.tail = FALSE)
dbinom(g, 2, 0.3, log = TRUE)
dpois(i, 3)
plogis(design %*% idx)
rnorm(12, x, p)
rbinom(12, 2, p)
rmultinom(1, 20, p)

# Text
sprintf("%.2f", x)
sprintf("%s has %d", ids, g)
paste0("chr", i, ":", pos)
paste(bn, collapse = ",")
format(x, nsmall = 2)
format(md, digits = 3)
format(pos * 1000, big.mark = ",")
format.pval(p)
formatC(p, format = "e", digits = 1)
formatC(i, width = 3, flag = "0")
prettyNum(pos, big.mark = ",")
toString(idx)
nchar(pos)
substring("ACGTACGTAC", i, i + 1)
strrep("*", i)
capture.output(cat(xn, "\n"))
capture.output(cat("mean:", mean(x), "first:", x[1:2], "\n"))
capture.output(print(table(g)))
capture.output(print(data.frame(ids, x, g)))

# Files and serialization
capture.output(write.csv(md))
capture.output(write.table(geno, quote = FALSE, col.names = FALSE))
capture.output(write.csv(data.frame(ids, xn, b), row.names = FALSE))
capture.output(write(x, "", ncolumns = 4))
writeBin(x, raw())
writeBin(as.integer(i), raw(), size = 1)
unserialize(serialize(md, NULL))
unserialize(serialize(list(g, nv, bn), NULL, ascii = TRUE))
identical(serialize(x, NULL), serialize(y, NULL))
{
  saveRDS(geno, path)
  colMeans(readRDS(path), na.rm = TRUE)
}
{
  save(long, rows, file = path)
  rm(long, rows)
  load(path)
}
{
  write.csv(mn, path, row.names = FALSE)
  read.csv(path)
}

# Data frames
data.frame(ids, x, g, b)
data.frame(nv)
data.frame(id = 1:4, md)
as.data.frame(geno)
as.data.frame(table(g))
as.matrix(data.frame(x, i))
cbind(frame, x)
rbind(data.frame(v = x), data.frame(v = y))
frame[order(x), ]
frame[b, "age"]
subset(data.frame(x, g), g > 0)
transform(frame, z = age * x)
with(data.frame(u = x, v = y), cor(u, v))
merge(data.frame(k = i, x), data.frame(k = idx, z = 1:3))
split(data.frame(x, y), group)
summary(data.frame(x, g))
colMeans(data.frame(x, y))
na.omit(data.frame(xn, g))
expand.grid(u = idx, v = 1:2)
stack(list(u = x, v = y))

# Plots
c(plot(x, y, col = i, cex = p), par("usr"))
c(plot(long, type = "l"), par("usr"))
c(plot(pos, -log10(p), log = "x"), par("usr"))
c(plot(y ~ x), abline(lm(y ~ x)), lines(lowess(x, y)), par("usr"))
c(plot(design), points(x, y), text(x, y, ids), par("usr"))
c(plot(density(long)), rug(long), par("usr"))
c(matplot(design, type = "l"), par("usr"))
c(image(geno), par("usr"))
c(contour(m), par("usr"))
c(dotchart(nv), par("usr"))
hist(long)[c("breaks", "counts")]
boxplot(trait ~ case)$stats
boxplot(design)$stats
barplot(nv)
barplot(counts, beside = TRUE)
qqnorm(long)
qqplot(-log10(ppoints(12)), -log10(p))
pairs(design)
heatmap(design)$rowInd

# Control flow
if (x[1] > 0) "up" else "down"
if (one > 1) "many" else "few"
if (any(is.na(g))) "missing"
one > 0 && b[1]
one < 0 || all(p < 1)
isTRUE(one == 2)
switch(one, "first", "second", "third")
seq_len(one)
1:one
numeric(one)
stopifnot(p > 0, length(x) == length(y))
tryCatch(stopifnot(x > 0), error = conditionMessage)
ifelse(bn, x, y)
ifelse(md > 0, "high", "low")
for (v in x) one <- one + v
for (k in idx) y[k] <- k
for (j in seq_len(ncol(m))) m[, j] <- m[, j] - mean(m[, j])
while (max(p) > 0.1) p <- p / 2

# Assignment to elements
x[2] <- 0
x[[2]] <- 0
x[x < 0] <- NA
x[idx] <- y[idx]
x[] <- 1:2
xn[is.na(xn)] <- mean(xn, na.rm = TRUE)
i[3] <- NA
b[2] <- NA
nv["b"] <- 10
m[, 1] <- 0
md["s1", ] <- idx
m[cbind(1:3, 1:3)] <- 1
rows[2, ] <- rows[1, ]
a[, , 1] <- 0
spd[lower.tri(spd)] <- 0
geno[is.na(geno)] <- 0L
geno[, 2] <- 2L - geno[, 2]
diag(spd) <- 1
is.na(x) <- 2
split(x, group) <- lapply(split(x, group), scale)
replace(long, long < 0, 0)
ids[b] <- "case"

# Assignment that changes the length or the type
x[length(x) + 1] <- 5
i[15] <- 1L
nv["e"] <- 5
length(x) <- 3
i[2] <- 0.5
b[1] <- 2L
x[1] <- "a"
g[1] <- 1000L
f32[1] <- 0.375
for (j in 1:5) geno[is.na(geno[, j]), j] <- mean(geno[, j], na.rm = TRUE)
storage.mode(im) <- "double"
storage.mode(geno) <- "double"
mode(b) <- "integer"

# Assignment to attributes
names(x) <- ids
names(nv)[2] <- "z"
names(nv) <- NULL
colnames(m) <- c("u", "v", "w")
rownames(md) <- NULL
dimnames(spd) <- list(c("x", "y", "z"), letters[1:3])
dim(long) <- c(10, 10)
dim(m) <- NULL
{
  attr(long, "unit") <- "cm"
  list(attr(long, "unit"), sum(long))
}
structure(long, dim = c(20, 5))

# Assignment in lists and data frames
frame$x <- x
frame[["g"]] <- g
frame[b, "age"] <- x[b]
frame[, c("u", "v")] <- cbind(x, y)
{
  result <- matrix(NA, 4, 3)
  result[, 2] <- m[, 1]
  result
}
{
  fit <- list(beta = x)
  fit$beta[2] <- 0
  fit
}
{
  frame <- data.frame(x, g)
  frame$g[is.na(frame$g)] <- 0
  frame[2, "x"] <- 9
}

# Copies stay as they were
{
  old <- m
  m[, 1] <- 0
  old
}
{
  copy <- long
  copy[1:10] <- 0
  copy
}
{
  flipped <- t(m)
  m[1, 2] <- 99
  flipped
}
{
  kept <- list(geno)
  geno[1, ] <- 2L
  kept
}
{
  copy <- long
  names(copy) <- seq_along(copy)
  copy[["3"]] <- 0
  copy
}
{
  copy <- x
  class(copy) <- NULL
  copy
}
{
  center <- function(v) {
    v[] <- v - mean(v)
    v
  }
  center(long)
}
{
  steps <- list()
  for (k in 1:3) {
    x[k] <- 0
    steps[[k]] <- x
  }
  steps
}

# Identity and class
identical(idx, c(3L, 1L, 2L))
is.vector(x)
is.object(x)
class(x)
class(m)
inherits(m, "matrix")
attributes(md)
deparse(idx)
typeof(g)
mode(bn)
c(is.numeric(x), is.double(x), is.integer(i), is.logical(b), is.atomic(x), is.list(x))
c(is.matrix(m), is.matrix(x), is.array(a), is.data.frame(m), is.null(dim(x)))
# nolint end
