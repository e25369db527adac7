\name{lx_na_code}
\alias{lx_na_code}
\alias{lx_na_code<-}
\title{Missing Data}
\description{
An integer dtype has no \code{NA} until one of its values is named as the code
for it.
}
\usage{
lx_na_code(x)
lx_na_code(x) <- value
}
\arguments{
  \item{x}{An array.}
  \item{value}{A whole number that the dtype holds, or \code{NULL} for no code.}
}
\details{
With a code, \code{NA} is stored as that value, and every element of that value
is \code{NA}: the generics spread it, and \code{na.rm} removes it. Without one,
storing \code{NA} is an error. Setting the code changes no element. Files do not
record it, so \code{\link{lx_load}} takes it as an argument.

Float64 keeps \code{NA} and \code{NaN} apart. The narrower floats store both as
\code{NaN}, for which \code{is.na} is \code{TRUE}. Arithmetic on both may give
either, as in base R.

Of the \link[=longaxis-operators]{operators}, those that move or sort elements
keep the code, and sort it as a number. Those that have \code{skip} pass over it
with \code{skip = NA}. The rest refuse an array that has a code: convert it with
\code{as_longaxis(x, "float64")}, or set the code to \code{NULL}. Where the result
keeps the code, \code{out} must have it too.
}
\value{
The code, or \code{NULL}.
}
\examples{
x <- as_longaxis(c(2, -1, 1), "int8")
lx_na_code(x) <- -1
mean(x)
mean(x, na.rm = TRUE)
lx_sum(x, skip = NA)
}
