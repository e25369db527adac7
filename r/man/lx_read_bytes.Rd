\name{lx_read_bytes}
\alias{lx_read_bytes}
\alias{lx_write_bytes}
\title{Elements as Bytes}
\description{
Copy the bits of consecutive elements, taken by column, out of or into an array.
}
\usage{
lx_read_bytes(x, from = 1, count = length(x) - from + 1)

lx_write_bytes(x, bytes, from = 1)
}
\arguments{
  \item{x}{An array.}
  \item{from}{The position of the first element.}
  \item{count}{How many elements to read.}
  \item{bytes}{A raw vector that holds a whole number of elements.}
}
\value{
\code{lx_read_bytes} gives a raw vector, and \code{lx_write_bytes} gives
\code{x}, invisibly.
}
\examples{
x <- lx_ones(2, "float16")
lx_read_bytes(x, from = 2)
lx_write_bytes(x, as.raw(c(0, 0x40)))
x
}
