\name{longaxis-plots}
\alias{longaxis-plots}
\alias{hist.longaxis}
\alias{plot.longaxis}
\alias{image.longaxis}
\title{Draw an Array of Any Size}
\description{
Each makes a summary of all the elements in a few passes, with no sampling and no
copy, and base R draws that. Missing and infinite elements are left out.
}
\usage{
\method{hist}{longaxis}(x, breaks = "Sturges", freq = NULL, probability = !freq,
     include.lowest = TRUE, right = TRUE, fuzz = 1e-7, ..., plot = TRUE,
     nclass = NULL, warn.unused = TRUE)

\method{plot}{longaxis}(x, y = NULL, type = "p", xlim = NULL, ylim = NULL, log = "", ...,
     xlab = NULL, ylab = NULL, col = graphics::par("col"), bg = NA,
     pch = graphics::par("pch"), cex = 1, asp = NA)

\method{image}{longaxis}(x, y, z, zlim = NULL, xlim = NULL, ylim = NULL, ...,
      xlab = NULL, ylab = NULL, asp = NA, summary = "peak")
}
\arguments{
  \item{x}{An array. R dispatches on it, so in \code{image(x, y, z)} and
    \code{plot(x, y)} pass it through \code{\link{as_longaxis}} if it is R's own.}
  \item{y, z}{An array, or R's own numbers.}
  \item{breaks, freq, probability, include.lowest, right, fuzz, plot, nclass}{As for
    \code{\link[graphics]{hist}}.}
  \item{warn.unused}{Ignored.}
  \item{type, xlim, ylim, zlim, log, xlab, ylab, asp, \dots}{As for base R's function.}
  \item{col, bg, pch, cex}{One value, or one for each point.}
  \item{summary}{What a block of elements is drawn as: its \code{"mean"}, \code{"min"},
    \code{"max"} or \code{"peak"}. That is its least element if the block lies below the
    median block, and otherwise its greatest.}
}
\details{
\code{plot} and \code{image} draw up to 65,536 elements exactly as base R does. For
more, the limits are still those of all the data, and \code{xlim} and \code{ylim} zoom
in on the elements, not on the summary.

Points: of those in each square of 1/72 inch, the last is drawn, which would lie on
top. So no lone point is lost, but translucent colours do not show the density.

Lines: the points are cut into 4096 stretches, and the line goes through the ends of
each and its extremes in both coordinates.

An image has a block of elements for each pixel or two of the device.
}
\value{
\code{hist} gives base R's \code{"histogram"}, whose counts are doubles if one passes
2^31 - 1.
}
\examples{
x <- lx_normal(c(1000, 1000))
x[500, 500] <- 9
hist(x)$counts
plot(cumsum(x), type = "l")
image(x)
}
