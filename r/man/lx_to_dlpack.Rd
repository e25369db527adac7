\name{lx_to_dlpack}
\alias{lx_to_dlpack}
\alias{lx_from_dlpack}
\alias{lx_device_stream}
\title{Share Memory through DLPack}
\description{
Hand an array to other native code, or adopt one, without a copy.
}
\usage{
lx_to_dlpack(x, legacy = FALSE, stream = NULL)

lx_from_dlpack(tensor)

lx_device_stream(device)
}
\arguments{
  \item{x}{An array.}
  \item{legacy}{Whether to make a \code{DLManagedTensor}, which cannot be
    read-only, and not a \code{DLManagedTensorVersioned}.}
  \item{stream}{On a CUDA device, an external pointer to the consumer's stream,
    which is made to wait for the work on \code{x}.}
  \item{tensor}{A tensor that nobody has taken yet.}
  \item{device}{A name such as \code{"cuda:0"}.}
}
\details{
A tensor is an external pointer whose tag is the symbol
\code{dltensor_versioned}, or \code{dltensor} for the legacy form. Whoever takes
it clears the pointer, and calls the deleter when done. One that nobody takes is
freed by the garbage collector. It carries no missing-value code.
}
\value{
\code{lx_to_dlpack} gives a tensor, and \code{lx_from_dlpack} an array.
\code{lx_device_stream} gives an external pointer to the stream on which the
library queues its work, before which a producer must order its writes.
}
\examples{
x <- lx_zeros(2)
shared <- lx_from_dlpack(lx_to_dlpack(x))
shared[1] <- 5
x
}
