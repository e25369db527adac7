\name{lx_dtype}
\alias{lx_dtype}
\alias{lx_shape}
\alias{lx_ndim}
\alias{lx_strides}
\alias{lx_device}
\alias{lx_is_read_only}
\alias{dim.longaxis}
\alias{length.longaxis}
\title{The Element Type and Shape of an Array}
\description{
What an array is, apart from its elements.
}
\usage{
lx_dtype(x)
lx_shape(x)
lx_ndim(x)
lx_strides(x)
lx_device(x)
lx_is_read_only(x)
}
\arguments{
  \item{x}{An array. \code{lx_shape} and \code{lx_ndim} take R's own too.}
}
\details{
\tabular{ll}{
  \strong{dtype} \tab \strong{comes back as} \cr
  \code{"bool"} \tab logical \cr
  \code{"int8"}, \code{"int16"}, \code{"int32"}, \code{"uint8"}, \code{"uint16"} \tab integer \cr
  \code{"uint32"} \tab double \cr
  \code{"int64"}, \code{"uint64"} \tab \code{integer64} \cr
  \code{"float16"}, \code{"bfloat16"}, \code{"float32"}, \code{"float64"} \tab double
}
A result comes back as base R's would, however it is stored. Positions, counts
and sums of narrower integers are int64, and come back as doubles. A comparison
that has \code{NA} is int8, and comes back as logical.

\code{length} and \code{dim} are integers if they fit, and otherwise doubles.
\code{dim} is \code{NULL} for fewer than two axes, as for R's vectors.
}
\value{
\code{lx_dtype} and \code{lx_device} give a string, \code{lx_ndim} the number of
axes, and \code{lx_is_read_only} \code{TRUE} or \code{FALSE}. \code{lx_shape} and
\code{lx_strides} give a double for each axis; strides count elements.
}
\examples{
x <- lx_broadcast_to(lx_ones(2, "float32"), c(2, 2^40))
lx_dtype(x)
dim(x)
lx_strides(x)
}
