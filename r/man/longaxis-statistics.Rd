\name{longaxis-statistics}
\alias{longaxis-statistics}
\alias{cov}
\alias{cor}
\alias{svd}
\alias{rank}
\alias{rle}
\alias{apply}
\alias{prcomp.longaxis}
\alias{solve.longaxis}
\alias{chol.longaxis}
\alias{rowsum.longaxis}
\title{Covariance, Decompositions, Groups and Ranks}
\description{
These have base R's arguments, and give its values, names and errors. Base R does not
dispatch the first six, so they are \link[=longaxis-masked]{masked}.
}
\usage{
cov(x, y = NULL, ...)
cor(x, y = NULL, ...)
svd(x, ...)
rank(x, ...)
rle(x, ...)
apply(X, MARGIN, FUN, ..., simplify = TRUE)

\method{prcomp}{longaxis}(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL,
       rank. = NULL, ...)
\method{solve}{longaxis}(a, b, tol = .Machine$double.eps, ...)
\method{chol}{longaxis}(x, pivot = FALSE, ...)
\method{rowsum}{longaxis}(x, group, reorder = TRUE, na.rm = FALSE, ...)
}
\arguments{
  \item{x, y, X, a, b, group}{An array, or whatever base R's function takes.}
  \item{FUN}{The library computes \code{sum}, \code{mean}, \code{prod}, \code{min},
    \code{max}, \code{range}, \code{which.min}, \code{which.max}, \code{any}, \code{all},
    \code{anyNA}, \code{var}, \code{sd}, \code{median} and \code{quantile}, with \code{na.rm}
    and for the last \code{probs} and \code{names}.}
  \item{rank.}{How many components to find.}
  \item{MARGIN, simplify, retx, center, scale., tol, pivot, reorder, na.rm, \dots}{As for
    base R's function.}
}
\details{
\code{cov}, \code{cor}, \code{rowsum}, \code{rle}, \code{apply} and \code{prcomp} with
\code{rank.} read a deferred or stored array in passes. \code{svd}, \code{solve},
\code{chol} and any other \code{prcomp} need it in memory as doubles, and Spearman's method
needs its ranks. The sign of a singular vector or a component may differ from base R's.

Base R does the work on a copy, \link[=longaxis-values]{within the budget}, for Kendall's
method; for Spearman's with \code{"pairwise.complete.obs"} where something is missing; for
random ties; for \code{pivot}; for a system that may be nearly singular; and for \code{apply}
with any other function or option, or of a tracked array.
}
\section{A few components of a large matrix}{
If the number of elements times the shorter side passes 2^27, \code{prcomp} with
\code{rank.} finds only those components, by \code{\link{lx_truncated_svd}}. \code{sdev} then
has \code{rank.} values, and the result also has the class \code{"truncated_prcomp"} and a
\code{total_variance}, so that \code{summary} gives the true proportions.
}
\value{
\code{rank} gives an array, and the others what base R does. A sum of integers that passes
2^31 - 1 is a double, where base R has \code{NA}. Of a tracked array, \code{cov}, \code{cor},
\code{svd}, \code{solve}, \code{chol} and \code{rowsum} give tracked arrays.
}
\examples{
x <- as_longaxis(as.matrix(airquality[1:4]))
cor(x, use = "pairwise.complete.obs")
rowsum(x, airquality$Month, na.rm = TRUE)
apply(x, 2, quantile, c(0.1, 0.9), na.rm = TRUE)
summary(prcomp(na.omit(x), scale. = TRUE, rank. = 2))
}
