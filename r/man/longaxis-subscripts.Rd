\name{longaxis-subscripts}
\alias{longaxis-subscripts}
\alias{[.longaxis}
\alias{[<-.longaxis}
\alias{[[.longaxis}
\alias{[[<-.longaxis}
\title{Extract or Replace Parts of an Array}
\description{
\code{[} copies elements, and \code{[<-} changes the variable that it assigns
to; see \link{longaxis-values}. Of a mapped Zarr, HDF5, NetCDF or PLINK file, or an
expression over one, a large choice of rows and columns is deferred, and takes no memory.
}
\usage{
\method{[}{longaxis}(x, ..., drop = TRUE)

\method{[}{longaxis}(x, ...) <- value
}
\arguments{
  \item{x}{An array.}
  \item{\dots}{A subscript for each axis, or one for the elements taken by
    column. Each is empty, or positive, negative or logical, as an R vector or an
    array, or names, or an \code{\link{lx_range}}. A lone one may be a matrix with a column
    for each axis.}
  \item{drop}{Whether to drop axes of extent 1.}
  \item{value}{An R vector or an array, whose length divides the number of
    elements to replace.}
}
\details{
The rules are those of \link[base]{Extract}, except that
\itemize{
  \item a subscript out of range is an error, so an array never grows;
  \item the type changes only for a value that it cannot hold, and only if the
    dtype is bool or int32, or stands in for logicals or doubles, as the int16 of
    \code{x * 100} does. Any other dtype, and that of a file, stays, so such a
    value is an error.
}
Within R's own functions, such as \code{replace} and \code{ave}, neither
exception applies.

A refused assignment changes nothing.

\code{a:b}, \code{-(a:b)} and \code{seq_len(n)} are never expanded, however long
they are. R itself expands other expressions, such as \code{seq(a, b, by = 2)}
and \code{-seq_len(n)}.

\code{\link{lx_slice}} gives a view where \code{[} would copy.
}
\value{
An R scalar if each subscript is one positive number and \code{drop} is
\code{TRUE}, unless \code{x} is \link[=longaxis-gradients]{tracked}, and
otherwise an array.
}
\examples{
x <- as_longaxis(matrix(1:12, nrow = 3))
x[2, 3]
x[-1, c(TRUE, FALSE)]
x[x > 10] <- 0
x
}
