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
\alias{replace}
\alias{ave}
\alias{crossprod}
\alias{tcrossprod}
\alias{outer}
\alias{\%o\%}
\alias{table}
\alias{\%in\%}
\title{Functions that Base R Does Not Dispatch}
\description{
These mask the functions of the same names, to make them work on arrays. Any
other object goes to the function that is masked, which may be another
package's.
}
\usage{
rowSums(x, ...)
colSums(x, ...)
rowMeans(x, ...)
colMeans(x, ...)
which(x, ...)
which.max(x)
which.min(x)
var(x, ...)
sd(x, ...)
order(...)
pmin(..., na.rm = FALSE)
pmax(..., na.rm = FALSE)
replace(x, ...)
ave(x, ...)
crossprod(x, y = NULL, ...)
tcrossprod(x, y = NULL, ...)
outer(X, Y, FUN = "*", ...)
X \%o\% Y
table(...)
x \%in\% table
}
\arguments{
  \item{x, y, X, Y, table}{An array, or whatever the masked function takes.}
  \item{FUN}{A function of two arrays that have the result's shape.}
  \item{\dots}{As for \code{\link[base]{colSums}}, \code{\link[base]{which}},
    \code{\link[stats:cor]{var}}, \code{\link[stats]{sd}},
    \code{\link[base]{order}}, \code{\link[base:Extremes]{pmin}},
    \code{\link[base]{replace}}, \code{\link[stats]{ave}},
    \code{\link[base]{outer}} and \code{\link[base]{table}}. With arrays, the
    \code{use} of \code{var} is \code{"everything"} or \code{"na.or.complete"}.}
  \item{na.rm}{Whether a missing value loses to any other.}
}
\details{
\code{table} counts one array where it lies. With more than one, or with other
options than \code{useNA} and \code{dnn}, it copies the elements into R.

If a package that is attached later masks one of these again, write
\code{longaxis::colMeans(x)}.
}
\value{
\code{order}, \code{pmin}, \code{pmax}, \code{replace}, \code{\%in\%} and the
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
