\name{lx_save}
\alias{lx_save}
\alias{lx_save_all}
\alias{lx_create_file}
\alias{lx_flush}
\title{Write Files}
\description{
\code{lx_save} and \code{lx_save_all} write arrays to a file. \code{lx_create_file}
makes a \file{.npy} file of zeros, reserves its space, and maps it for writing.
\code{lx_flush} waits until writes to a mapped file are on the disk.
}
\usage{
lx_save(x, path, compress = FALSE, metadata = NULL, chunks = NULL,
  row_names = TRUE, column_names = TRUE)

lx_save_all(arrays, path, compress = FALSE, metadata = NULL, chunks = NULL)

lx_create_file(path, shape, dtype = "float64", order = "column_major",
  na_code = NULL, overwrite = FALSE)

lx_flush(x)
}
\arguments{
  \item{x}{An array. \code{lx_save} takes R's own too.}
  \item{path}{The file. An ending of \file{.npz}, \file{.safetensors}, \file{.zarr},
    \file{.h5} or \file{.hdf5} picks that format, as for one array does \file{.csv},
    \file{.tsv}, \file{.csv.gz} or \file{.tsv.gz}. Otherwise \code{lx_save} writes
    \file{.npy}, and \code{lx_save_all} \file{.npz}. A URL, or the ending of another
    format, such as \file{.parquet}, is an error.}
  \item{arrays}{A list. Those without names become \code{arr_0}, \code{arr_1} and
    so on.}
  \item{compress}{Whether to deflate an \file{.npz} or HDF5 file.}
  \item{metadata}{Named strings, for a safetensors file; \code{character()} for
    none. By default it is what the arrays carry from \code{\link{lx_load}}.}
  \item{chunks}{The shape of a Zarr or HDF5 chunk, for the arrays of as many axes.
    By default it is a mapped array's own, or about 2 MiB.}
  \item{row_names, column_names}{For text: whether to write the array's own names,
    or a character vector of others.}
  \item{overwrite}{Whether to replace a file that exists, which is otherwise an
    error.}
  \item{shape}{The extent of each axis.}
  \item{dtype}{The element type; see \code{\link{lx_dtype}}.}
  \item{order}{Either \code{"column_major"} or \code{"row_major"}.}
  \item{na_code}{The value that stands for \code{NA}; see
    \code{\link{lx_na_code}}.}
}
\details{
A new file replaces the old one only when it is whole and on the disk, so an
error or an interrupt loses nothing. It records each array's code for \code{NA},
but only text has its names.

A file that is mapped for writing cannot be replaced, since later writes would be
lost: remove that array and its views first. Saving the array to its own file
flushes it.
}
\value{
\code{lx_create_file} gives an array. Invisibly, \code{lx_flush} gives \code{x}, and
the others \code{path}.
}
\seealso{\code{\link{lx_load}}}
\examples{
totals <- lx_create_file(tempfile(fileext = ".npy"), 4)
lx_cumsum(c(1, 2, 3, 4), out = totals)
lx_flush(totals)

path <- tempfile(fileext = ".npz")
lx_save_all(list(totals = totals, weights = diag(2)), path)
lx_load(path, member = "weights")
}
