\name{lx_range}
\alias{lx_range}
\title{Evenly Spaced Positions}
\description{
A subscript like \code{seq(from, to, by)} that takes no memory.
}
\usage{
lx_range(from = NULL, to = NULL, by = 1)
}
\arguments{
  \item{from, to}{The first position, and the last that may be included. By
    default, the ends of the axis.}
  \item{by}{The step, which may be negative.}
}
\details{
The \code{index} of \code{\link{lx_slice}} and \code{\link{lx_assign}} is a list
with an element for each leading axis:
\tabular{ll}{
  one position \tab drops the axis \cr
  an \code{lx_range}, or evenly spaced positions \tab keeps part of it \cr
  \code{TRUE} \tab keeps all of it \cr
  \code{NULL} \tab adds an axis of extent 1 \cr
  \code{"..."} \tab keeps all the axes that are not named
}
}
\value{
An object of class \code{lx_range}.
}
\examples{
x <- as_longaxis(matrix(1:12, nrow = 2))
x[, lx_range(by = 2)]
lx_slice(x, list("...", lx_range(3, by = -1)))
}
