\name{longaxis-operators}
\alias{longaxis-operators}
\title{The Rules that All Operators Share}
\description{
Each operator of the C library is a function, such as \code{\link{lx_zeros}},
\code{\link{lx_sum}} or \code{\link{lx_topk}}, with a help page of its own.
}
\section{As in R}{
Axes and positions count from 1. Flat order is by column, ties included, and
shapes are aligned from the first axis. R's vectors and matrices serve as
inputs. A computed result with no axes is an R scalar. Without a \code{seed},
\code{\link{set.seed}} decides what is drawn.

A size is a whole number below 2^53, and anything else is an error.
}
\section{Unlike R}{
Dtypes are promoted as in NumPy 2, so integers wrap on overflow, and a plain
number does not widen an array. A whole number counts as an integer:
\code{lx_full(3, 1)} is int64 unless a dtype is given.

\code{NA} is a \code{NaN}, which sorts as the largest value. For missing
integers, see \code{\link{lx_na_code}}.

Given \code{out}, an operator writes its result there, and returns it. That may
be an input, or a file from \code{\link{lx_create_file}}.
}
\examples{
x <- lx_full(3, 127, "int8")
x + 1
lx_add(x, 1)
lx_subtract(x, 1:3, out = lx_zeros(3, "int32"))
}
