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

An axis that an operator adds or expects at the end stays there: the matrices of
\code{\link{lx_matmul}} and \code{\link{lx_tril}} are the last two axes. Values
are not positions, so \code{\link{lx_bincount}} counts from the value 0.

A size is a whole number below 2^53, and anything else is an error.
}
\section{Unlike R}{
Dtypes are promoted as in NumPy 2, so integers wrap on overflow, and a plain
number does not widen an array. A whole number counts as an integer:
\code{lx_full(3, 1)} is int64 unless a dtype is given. Where a number and a
vector mean different things, as to \code{\link{lx_split}}, a vector of one
element must go through \code{\link{as_longaxis}}.

\code{NA} is a \code{NaN}, which sorts as the largest value, except that
\code{\link{lx_topk}} puts it last. Only copies, such as that of
\code{\link{lx_copy}}, keep names. For missing integers, see \code{\link{lx_na_code}}.

Given \code{out}, an operator writes its result there, and returns it. That may
be an input, or a file from \code{\link{lx_create_file}}.
}
\examples{
x <- lx_full(3, 127, "int8")
x + 1
lx_add(x, 1)
lx_subtract(x, 1:3, out = lx_zeros(3, "int32"))
}
