\name{lx_na_code}
\alias{lx_na_code}
\alias{lx_na_code<-}
\title{Missing Data}
\description{
An integer dtype has \code{NA} if one of its values is the code for it.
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
is \code{NA}: the generics spread it, and \code{na.rm} removes it. Setting the code
changes no element. \code{\link{lx_save}} records it in the file. A writable
mapping cannot be given another code than the one that its file records.

\code{\link{as_longaxis}} and the generics pick a code where they need one: the
first value from the far end of the dtype that no element has. Storing that number
is an error, unless you have named it as the code yourself. So is storing \code{NA}
in a narrow dtype that has none.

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
