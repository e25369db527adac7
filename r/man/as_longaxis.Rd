\name{as_longaxis}
\alias{as_longaxis}
\alias{is_longaxis}
\alias{as.array.longaxis}
\alias{as.matrix.longaxis}
\alias{as.vector.longaxis}
\title{Convert to and from R's Vectors}
\description{
\code{as_longaxis} copies R's data into an array, or gives an array another
element type, missing-value code or device.
}
\usage{
as_longaxis(x, dtype = NULL, na_code = NULL, device = NULL)

is_longaxis(x)
}
\arguments{
  \item{x}{A numeric, logical, raw or \code{integer64} vector, matrix or array,
    a data frame of numbers, or a longaxis array.}
  \item{dtype}{The element type; see \code{\link{lx_dtype}}. By default, that of
    \code{x}.}
  \item{na_code}{The value that stands for \code{NA} in an integer dtype; see
    \code{\link{lx_na_code}}. If \code{x} has \code{NA}, the default is one that no
    element has.}
  \item{device}{A name such as \code{"cpu"} or \code{"cuda:0"}.}
}
\details{
A value that an integer dtype cannot hold is an error, where
\code{\link{lx_astype}} would wrap or truncate it. A float dtype rounds. Names
and dimnames are kept.

The way back is \code{as.vector}, \code{as.array}, \code{as.matrix},
\code{as.data.frame}, \code{as.list}, \code{as.numeric}, \code{as.integer},
\code{as.logical}, \code{as.raw} or \code{bit64::as.integer64}. Each copies
every element, and is an error unless the \link[=lx_memory_limit]{budget} has room
for the copy. A 64-bit integer arrives exactly, or is an error.
}
\value{
\code{as_longaxis} gives an array, which is \code{x} itself if nothing has to
change. \code{is_longaxis} gives \code{TRUE} or \code{FALSE}.
}
\examples{
x <- as_longaxis(matrix(c(0, 1, NA, 2), 2), "int8", na_code = -1)
as.matrix(x)
try(as_longaxis(300, "int8"))
}
