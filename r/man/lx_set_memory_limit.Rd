\name{lx_set_memory_limit}
\alias{lx_set_memory_limit}
\alias{lx_memory_limit}
\alias{lx_live_bytes}
\alias{lx_spilled_bytes}
\alias{lx_spill_directory}
\alias{lx_set_spill_directory}
\alias{lx_free}
\title{Memory}
\description{
Arrays live outside R's heap, and count against a budget. Mapped files do not
count. A copy into R must \link[=longaxis-values]{fit in it} too.
}
\usage{
lx_live_bytes()
lx_spilled_bytes()
lx_memory_limit()
lx_set_memory_limit(bytes)
lx_spill_directory()
lx_set_spill_directory(path)
lx_free(x)
}
\arguments{
  \item{bytes}{The budget. It starts as \env{LONGAXIS_MEMORY_LIMIT}, or 90\% of
    the memory that the process may use.}
  \item{path}{A folder in which an array that would pass the budget gets an
    unnamed file, or \code{NULL} to make that an error.}
  \item{x}{An array.}
}
\details{
The package runs the garbage collector when arrays have grown enough, and once
more before it reports that memory is out. \code{lx_free} does not wait for that.
The array is then an error to use, under any name, but its views keep the
elements alive.
}
\value{
\code{lx_live_bytes}, \code{lx_spilled_bytes} and \code{lx_memory_limit} give a
number of bytes, and \code{lx_spill_directory} an absolute path or \code{NULL}.
Invisibly, a setter gives the earlier value, and \code{lx_free} gives \code{NULL}.
}
\seealso{\code{\link{lx_set_threads}}}
\examples{
earlier <- lx_set_memory_limit(2^22)
try(lx_ones(2^20))

lx_set_spill_directory(tempdir())
x <- lx_ones(2^20)
sum(x)
lx_spilled_bytes()
lx_free(x)

lx_set_spill_directory(NULL)
lx_set_memory_limit(earlier)
}
