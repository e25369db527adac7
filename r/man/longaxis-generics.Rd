\name{longaxis-generics}
\alias{longaxis-generics}
\alias{Ops.longaxis}
\alias{Math.longaxis}
\alias{Summary.longaxis}
\alias{\%*\%}
\title{R's Generics on Arrays}
\description{
Each gives the values that base R gives on the same data, up to rounding. A
reduction gives an ordinary R value, and the rest give arrays. Names and dimnames
follow as in base R. For tracked arrays, see \link{longaxis-gradients}.
}
\section{Arithmetic}{
The whole of the \link[base:groupGeneric]{Ops and Math groups}; \code{xor},
\code{diff}, \code{scale} and \code{\%*\%}; \code{is.na}, \code{is.nan}, \code{is.finite} and
\code{is.infinite}. The library has no kernel for \code{gamma}, \code{trigamma},
\code{cospi}, \code{sinpi}, \code{tanpi}, \code{signif} or \code{round} to other
than whole numbers. Base R computes these, a
block at a time and on one core.

Operands are recycled as in base R. That takes no memory if one is a single
number, or has the leading axes of the other, as in \code{x - rowMeans(x)}.

A large result of \code{+}, \code{-}, \code{*}, \code{/}, \code{^2}, a comparison, logic,
\code{is.na}, \code{ifelse}, \code{sweep} or \code{scale} is deferred: it takes no memory,
and is computed by whatever reads it. \code{\link{lx_evaluate}} stores one.

Nothing wraps. Integers widen as far as needed, so int8 plus 1 is int16, and
floats give float64. Past R's integers the result is \code{NA} with a warning,
and past 64 bits an error. \code{\link{lx_add}} and its like keep the dtype.

Before R 4.3, the package masks \code{\%*\%}. There, an operand with methods of its
own, such as an \code{integer64}, a factor or a date, makes R warn of incompatible
methods and take both as bare numbers. Pass an \code{integer64} through
\code{\link{as_longaxis}}, and beside the others use \code{as.vector(x)}.
}
\section{Summaries}{
\code{sum}, \code{prod}, \code{min}, \code{max}, \code{range}, \code{any},
\code{all}, \code{anyNA}, \code{mean}, \code{median}, \code{quantile} and
\code{summary}; see also \link{longaxis-masked} and \link{longaxis-statistics}.
Sums of integers are doubles,
exact or an error. Only a trimmed mean sorts a copy.
}
\section{Rearranging}{
\code{t}, \code{aperm} and \code{rev} give views that are read-only to
\code{out} and \code{\link{lx_assign}}, and \code{dim<-} one that is not. No view
shows a later \code{[<-}; see \link{longaxis-values}. Where strides cannot express the result, as for a row-major
matrix, \code{rev} and \code{dim<-} copy; of a writable mapping, that copy is read-only.

\code{sort}, \code{head}, \code{tail}, \code{rep}, \code{c}, \code{cbind},
\code{rbind}, \code{na.omit} and \code{unique} copy. \code{na.omit} lists
what it left out only up to 2^20 rows, and \code{tail} numbers up to 2^16.
}
\section{Printing and comparing}{
\code{print} and \code{str} read only a corner, at any size. \code{format} and
\code{all.equal} copy every element into R.
}
\section{Limits}{
Base R does the work, \link[=longaxis-values]{within the budget}, for an operand
that is not numbers, for \code{unique} and \code{duplicated} of a matrix or with
options, and for \code{sort} with \code{index.return}.

R dispatches \code{c}, \code{sum}, \code{max} and their like on the first
argument, so put a large array there. \code{seq_along} is an error past 2^31,
where \code{seq_len(length(x))} works.
}
\examples{
x <- as_longaxis(matrix(c(1, 2, NA, 4, 5, 6), nrow = 2))
x - rowMeans(x, na.rm = TRUE)
sum(x > 2, na.rm = TRUE)
quantile(x, na.rm = TRUE)
sort(x, decreasing = TRUE)
}
