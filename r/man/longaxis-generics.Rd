\name{longaxis-generics}
\alias{longaxis-generics}
\alias{Ops.longaxis}
\alias{Math.longaxis}
\alias{Summary.longaxis}
\alias{\%*\%}
\title{R's Generics on Arrays}
\description{
Each gives the values that base R gives on the same data, up to rounding. A
reduction gives an ordinary R value, and the rest give arrays. For tracked
arrays, see \link{longaxis-gradients}.
}
\section{Arithmetic}{
The whole of the \link[base:groupGeneric]{Ops and Math groups}; \code{xor},
\code{diff} and \code{\%*\%}; \code{is.na}, \code{is.nan}, \code{is.finite} and
\code{is.infinite}. The library has no kernel for \code{gamma}, \code{trigamma},
\code{cospi}, \code{sinpi}, \code{tanpi}, \code{signif}, \code{round} to other
than whole numbers, \code{cummax} or \code{cummin}. Base R computes these, a
block at a time and on one core.

One operand must be a single number, or have the leading axes of the other, as
in \code{x - rowMeans(x)}. Any other recycling is an error.

Nothing wraps. Integers widen as far as needed, so int8 plus 1 is int16, and
floats give float64. Past R's integers the result is \code{NA} with a warning,
and past 64 bits an error. \code{\link{lx_add}} and its like keep the dtype.

Before R 4.3, an \code{integer64} operand must first go through
\code{\link{as_longaxis}}, and the package masks \code{\%*\%}.
}
\section{Summaries}{
\code{sum}, \code{prod}, \code{min}, \code{max}, \code{range}, \code{any},
\code{all}, \code{anyNA}, \code{mean}, \code{median}, \code{quantile} and
\code{summary}; see also \link{longaxis-masked}. Sums of integers are doubles,
exact or an error. Only a trimmed mean sorts a copy.
\code{summary} takes all the elements together, not column by column.
}
\section{Rearranging}{
\code{t}, \code{aperm} and \code{rev} give read-only views, which see later
writes to their source; \code{\link{lx_copy}} makes one writable. \code{dim<-}
gives a view. Where strides cannot express the result, as for a row-major
matrix, \code{rev} and \code{dim<-} copy.

\code{sort}, \code{head}, \code{tail}, \code{rep}, \code{c}, \code{cbind},
\code{rbind}, \code{na.omit} and \code{unique} copy.
}
\section{Printing and comparing}{
\code{print} and \code{str} read only a corner, at any size. \code{format} and
\code{all.equal} copy every element into R. \code{identical} tells whether two
names are one array.
}
\section{Limits}{
\code{unique} and \code{duplicated} take a vector, and no other argument. For the
rows of a matrix, they give an error of class \code{longaxis_unsupported}.

R dispatches \code{c}, \code{sum}, \code{max} and their like on the first
argument, so put an array there: \code{c(1, x)} is a list. \code{if}, \code{for},
\code{drop} and subscripts of R's own vectors need \code{as.vector(x)}.
\code{seq_along} is wrong past 2^31, where \code{seq_len(length(x))} is right.

Other functions may need \code{as.vector(x)} too. Given an array, \code{sprintf}
formats only the first element, and a function that assigns to its argument
writes into the array.
}
\examples{
x <- as_longaxis(matrix(c(1, 2, NA, 4, 5, 6), nrow = 2))
x - rowMeans(x, na.rm = TRUE)
sum(x > 2, na.rm = TRUE)
quantile(x, na.rm = TRUE)
sort(x, decreasing = TRUE)
}
