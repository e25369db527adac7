\name{longaxis-package}
\alias{longaxis-package}
\alias{longaxis}
\docType{package}
\title{Arrays that Pass 2^31 Elements on Any Axis}
\description{
Arrays with 64-bit shapes and 13 element types, in memory or mapped from
files, that answer to R's own subscripts, arithmetic and summaries.

An array is a value: \code{x[i] <- value} changes only \code{x}, and copies
nothing unless the elements are shared.
}
\section{Topics}{
\tabular{ll}{
  \code{\link{as_longaxis}} \tab to and from R's vectors \cr
  \link{longaxis-values} \tab assignment, other functions and \code{saveRDS} \cr
  \link{longaxis-subscripts} \tab \code{[} and \code{[<-} \cr
  \link{longaxis-generics} \tab arithmetic, summaries, sorting and printing \cr
  \link{longaxis-masked} \tab \code{colMeans}, \code{which}, \code{order} and others \cr
  \link{longaxis-statistics} \tab \code{cor}, \code{prcomp}, \code{solve}, \code{apply} and others \cr
  \link{longaxis-plots} \tab \code{hist}, \code{plot} and \code{image} \cr
  \link{longaxis-operators} \tab the rules of \code{lx_sum}, \code{lx_topk} and the rest \cr
  \link{longaxis-gradients} \tab \code{lx_track} and \code{lx_grad} \cr
  \code{\link{lx_dtype}} \tab element types and shapes \cr
  \code{\link{lx_na_code}} \tab missing data \cr
  \code{\link{lx_load}} \tab files \cr
  \code{\link{lx_to_dlpack}} \tab sharing memory \cr
  \code{\link{lx_set_memory_limit}} \tab memory \cr
  \code{\link{lx_set_threads}} \tab threads and devices
}
}
\section{In a running R}{
Dropped arrays are freed without help. Ctrl-C and \code{\link{setTimeLimit}}
stop a long call; an array that it was writing then holds unspecified values.

Forked children, as of \code{\link[parallel]{mclapply}}, can compute on their
parent's arrays, and return arrays. Their writes reach the parent only through a
file that is mapped for writing, with \code{\link{lx_assign}} or \code{out}.
}
\section{Options}{
\describe{
  \item{\code{longaxis.progress_delay}}{The seconds after which a call shows its
    progress: 2 when R is interactive, and otherwise \code{Inf}.}
  \item{\code{longaxis.block_size}}{How many elements at a time go through a
    generic that needs base R or a search, 2^20 by default.}
}
}
\section{Errors}{
An error has the class \code{longaxis_error}, and one of
\code{longaxis_invalid_argument}, \code{longaxis_out_of_range},
\code{longaxis_overflow}, \code{longaxis_out_of_memory}, \code{longaxis_io},
\code{longaxis_format}, \code{longaxis_device}, \code{longaxis_bad_handle},
\code{longaxis_read_only}, \code{longaxis_unsupported} and
\code{longaxis_internal}.
}
\examples{
x <- as_longaxis(matrix(1:6, nrow = 2), "int8")
colMeans(x)

old <- x
x[1, 1] <- 100
c(old[1, 1], x[1, 1])
}
\keyword{package}
