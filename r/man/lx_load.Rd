\name{lx_load}
\alias{lx_load}
\alias{lx_load_all}
\alias{lx_load_raw}
\alias{lx_load_metadata}
\title{Read or Map Files}
\description{
\code{lx_load} opens one array of a \file{.npy}, \file{.npz}, safetensors, Zarr,
HDF5, NetCDF, PLINK \file{.bed} or MXNet \file{.params} file, or a table of text,
and \code{lx_load_all} opens them all. The content tells the format.
\code{lx_load_raw} opens elements that lie side by side in any file.
\code{lx_load_metadata} reads the \code{__metadata__} of a safetensors file, which
its arrays also carry to \code{\link{lx_save}}.
}
\usage{
lx_load(path, mode = "copy", member = NULL, na_code = NULL, ..., dimnames = TRUE)

lx_load_all(path, mode = "copy", ..., dimnames = TRUE)

lx_load_raw(path, dtype, shape = -1, order = "column_major", offset = 0,
  mode = "copy", big_endian = FALSE, na_code = NULL)

lx_load_metadata(path)
}
\arguments{
  \item{path}{The file, or the folder of a Zarr.}
  \item{mode}{\code{"copy"} reads it into memory, \code{"map"} maps it read-only,
    and \code{"map_writable"} maps a \file{.npy}, safetensors or \file{.params}
    file so that writes reach it.}
  \item{member}{The name of the array, if the file has several.}
  \item{na_code}{The value that stands for \code{NA}, in a file that records none;
    see \code{\link{lx_na_code}}. If it records another, that counts, with a warning.}
  \item{...}{Options for reading, which \code{\link{lx_members}} lists.}
  \item{dimnames}{Whether to read a table's row names and header, or the ids of a
    \file{.bed} file's people and variants.}
  \item{dtype}{The element type; see \code{\link{lx_dtype}}.}
  \item{shape}{The extent of each axis. One may be -1, for all that is left.}
  \item{order}{Either \code{"column_major"} or \code{"row_major"}.}
  \item{offset}{How many bytes come before the first element.}
  \item{big_endian}{Whether each element's highest byte comes first.}
}
\details{
\code{x[i, j]} is NumPy's \code{a[i - 1, j - 1]}, whichever order the file has.

A mapped file may be larger than memory. See \link{longaxis-values} for what
\code{[<-} and \code{saveRDS} do with it. If another program
truncates a mapped file, touching the lost part kills R.

The chunks of a mapped Zarr, HDF5, NetCDF or \file{.bed} file are decoded as they
are read. An integer's missing marker becomes \code{NA}. A \file{.bed} file gives
\code{int8} counts of the first allele, with a row for each person.
}
\value{
An array or, from \code{lx_load_all}, a named list of them.
\code{lx_load_metadata} gives a named character vector.
}
\seealso{\code{\link{lx_save}}, \code{\link{lx_members}}}
\examples{
path <- tempfile(fileext = ".npy")
lx_save(matrix(1:6, nrow = 2), path)
lx_load(path, "map")

table <- tempfile(fileext = ".csv")
write.csv(mtcars, table)
lx_load(table, columns = c("mpg", "wt"))

bytes <- tempfile()
writeBin(as.raw(1:6), bytes)
lx_load_raw(bytes, "uint8", c(2, -1))
}
