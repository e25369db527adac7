\name{longaxis-gradients}
\alias{longaxis-gradients}
\alias{lx_no_grad}
\alias{lx_is_recording}
\alias{lx_is_tracked}
\title{Gradients}
\description{
What is computed from the array that \code{\link{lx_track}} gives is tracked too,
and \code{\link{lx_grad}} finds its gradient. That holds for the operators, for
\code{[}, and for the generics and the masked functions.
}
\usage{
lx_no_grad(code)
lx_is_recording()
lx_is_tracked(x)
}
\arguments{
  \item{code}{An expression to evaluate with nothing being recorded.}
  \item{x}{Any object.}
}
\details{
A result that would be an R value, such as \code{sum(x)}, \code{colMeans(x)} or
\code{x[1]}, stays an array if it is tracked. Read a single number with
\code{as.numeric}.

No gradient passes through a longer copy into R, which \code{as.vector},
\code{apply} and their like make, nor through \code{cummax}, \code{cummin},
\code{gamma}, \code{trigamma}, \code{cospi}, \code{sinpi} or \code{tanpi}. These
give a warning of class \code{longaxis_gradient_dropped}, unless the array first
goes through \code{\link{lx_detach}}. Functions that read the elements in C, such as
\code{plogis}, give an error.

Nor does one pass through a write. If a gradient needs an array that has changed
since, or one that tracked values were written into, \code{lx_grad} gives an
error. So choose between values with \code{\link{lx_where}} and not with
\code{[<-}, and update parameters within \code{lx_no_grad}. If another variable
holds the parameter too, the one assigned to becomes a tracked array of its own.
}
\value{
\code{lx_no_grad} gives the value of \code{code}, and restores the earlier state
however that ends. Within it, \code{lx_is_recording} gives \code{FALSE}.
\code{lx_is_tracked} gives \code{TRUE} or \code{FALSE}.
}
\examples{
x <- lx_track(c(1, 2, 3))
lx_grad(sum(x * x), x)

# Least squares, by gradient descent.
design <- cbind(1, scale(cars$speed))
w <- lx_track(c(0, 0))
for (step in 1:20) {
  loss <- mean((design \%*\% w - cars$dist)^2)
  gradient <- lx_grad(loss, w)
  lx_no_grad(w[] <- w - gradient / 4)
}
as.vector(lx_detach(w))
}
