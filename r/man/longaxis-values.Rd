\name{longaxis-values}
\alias{longaxis-values}
\title{Arrays as R Values}
\description{
An array is a logical, integer or double vector of its true length, whose
elements the library keeps. It has the class \code{"longaxis"}, and names or
dimnames as R's own do.
}
\section{Assignment}{
\code{x[i] <- value} changes only \code{x}. It writes in place if nothing else
holds the elements, and otherwise copies them once. Another variable, a list, a
function's argument and a view such as \code{t(x)} or \code{\link{lx_slice}} are
all holders. An array below 64 MiB may also be copied because R takes it to be
shared, as it does after \code{list(x)} or \code{sum(x)}. For a larger one in a
variable of its own, the garbage collector runs first to find out.

\code{out}, \code{\link{lx_assign}} and the other operators that write do so in
place, for every holder.

\tabular{lll}{
  \strong{\code{[<-} on} \tab \strong{the only holder} \tab \strong{one of several} \cr
  an array in memory \tab writes in place \tab copies \cr
  a writable mapping, or \code{\link{lx_from_dlpack}} \tab writes through \tab is an error \cr
  a read-only mapping, or \code{t} or \code{rev} of any \tab is an error \tab copies
}
R's own functions, such as \code{replace}, always work on a copy of a mapping. The
holders of a mapping are the variables that have it, in themselves or in a list
or an attribute, and not those of packages or results that are still being made.
}
\section{Other functions}{
A function that is not among the \link[=longaxis-generics]{generics} or the
\link[=longaxis-masked]{masks} works on the elements as R stores them, in 4 or 8
bytes each. That is an error unless the \link[=lx_memory_limit]{budget} has room
for them. R's C code sees 64-bit integers as doubles, and an error for one that a
double would round. It refuses a \link[=longaxis-gradients]{tracked} array of more
than one element. The budget cannot hold back what is made from a length alone,
as by \code{sample(x)} or \code{numeric(length(x))}.

If it asks for all of them at once, the array keeps that copy, which counts
against the budget until the array is dropped or assigned to. A float64 array
that is laid out by column needs none, unless it is shared or mapped, or gradients
are in use. R cannot collect garbage at that moment, so after dropping a large array, call
\code{\link{gc}}.

Such a function may hand the class on to its result, as \code{pnorm} does. That
is a vector in R's memory, and behaves as one.
}
\section{What can tell an array from a vector}{
Only tests of identity and class give another answer with no error:
\code{identical}, \code{class}, \code{inherits}, \code{is.vector},
\code{is.object}, \code{attributes}, and \code{deparse} or \code{dput}, which show
the class. So do \code{print}, \code{str}, \code{is}, \code{oldClass},
\code{data.class}, the \code{classes} of \code{rapply}, and \code{all.equal} with an
array second.

The types also differ in three ways. Positions and sums of integers are doubles.
A narrow float dtype rounds what is stored in it. And \code{[<-} keeps a type that
holds the value, so \code{x[1] <- 1} leaves a logical or integer array one.

Functions that ask \code{is.vector}, such as \code{embed},
\code{stack}, \code{writeBin} and \code{barplot}, give an error. Pass them
\code{as.vector(x)}, and so too other packages' subscripts and constructors.
}
\section{Serializing}{
\code{\link{saveRDS}}, \code{\link{save}} and a forked child's result keep the
elements, the dtype, the code for \code{NA} and the attributes, a piece at a time.
The array comes back on the CPU, and is not tracked.

A mapped array, or a view of one, keeps its file in place of its elements. It is
an error to use once that file has been replaced or, if it was mapped read-only,
changed. A copy of the file is another file; to move the elements, save
\code{lx_copy(x)}.

With \code{version = 2}, R writes an ordinary vector.
}
\examples{
x <- as_longaxis(c(a = 1, b = 2))
old <- x
x["a"] <- 0
old

alias <- x
lx_assign(x, 2, 5)
alias

sprintf("\%.1f", x)
unserialize(serialize(x, NULL))
}
