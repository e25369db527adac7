\name{longaxis-masked}
\alias{longaxis-masked}
\alias{rowSums}
\alias{colSums}
\alias{rowMeans}
\alias{colMeans}
\alias{which}
\alias{which.max}
\alias{which.min}
\alias{var}
\alias{sd}
\alias{order}
\alias{pmin}
\alias{pmax}
\alias{ifelse}
\alias{sweep}
\alias{crossprod}
\alias{tcrossprod}
\alias{outer}
\alias{\%o\%}
\alias{table}
\alias{\%in\%}
\title{Functions that Base R Does Not Dispatch}
\description{
These functions of base R work on arrays of any size, because the package masks
them: \code{rowSums}, \code{colSums}, \code{rowMeans}, \code{colMeans},
\code{which}, \code{which.max}, \code{which.min}, \code{var}, \code{sd},
\code{order}, \code{pmin}, \code{pmax}, \code{ifelse}, \code{sweep}, \code{outer},
\code{\%o\%}, \code{table}, \code{\%in\%} and, before R 4.4, \code{crossprod} and \code{tcrossprod}. Their
arguments are base R's. \link{longaxis-statistics} has the other masks.
}
\usage{
rowSums(x, ...)
colSums(x, ...)
rowMeans(x, ...)
colMeans(x, ...)
which(x, ...)
var(x, y = NULL, ...)
sd(x, ...)
order(...)
pmin(...)
pmax(...)
ifelse(test, yes, no)
sweep(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...)
outer(X, Y, FUN = "*", ...)
X \%o\% Y
table(...)
x \%in\% table
}
\arguments{
  \item{x, y, X, Y, table, test, yes, no, STATS}{An array, or whatever the masked function takes.}
  \item{FUN}{A function of two arrays that have the result's shape.}
  \item{MARGIN, check.margin, \dots}{As for the masked function.}
}
\details{
A call with no array goes, exactly as it was made, to the function that is masked,
which may be another package's. Matrix, DelayedArray and the packages that it
builds on may also be attached later: their S4 generics get methods for arrays.

\code{table} counts one array where it lies. With more than one, or with other
options than \code{useNA} and \code{dnn}, it copies the elements into R. So does
each function beside an object that is not numbers.
\code{sweep} leaves it to base R if \code{STATS} is neither one value nor one for each
place on the margin.
}
\value{
\code{order}, \code{pmin}, \code{pmax}, \code{ifelse}, \code{sweep}, \code{\%in\%} and the
products give a new array, and the others an ordinary R vector, matrix or table.
Positions are doubles, since they may pass 2^31. Sums of 64-bit data are
\code{integer64}.
}
\examples{
x <- as_longaxis(matrix(c(0, 1, NA, 2, 2, 1), nrow = 3), "int8", na_code = -1)
colMeans(x, na.rm = TRUE)
which.max(x)
table(x, useNA = "ifany")
x[order(x[, 2]), ]
}
