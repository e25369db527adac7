\name{lx_members}
\alias{lx_members}
\alias{lx_load_labels}
\title{Look into a File}
\description{
\code{lx_members} lists the arrays of a file without loading them, though text is
read through. \code{lx_load_labels} reads the names along an axis of a table of
text, or the ids of a \file{.bed} file's people or variants.
}
\usage{
lx_members(path, ...)

lx_load_labels(path, axis, ...)
}
\arguments{
  \item{path}{The file, or the folder of a Zarr.}
  \item{axis}{1 for the rows, or 2 for the columns.}
  \item{...}{The options below, which \code{\link{lx_load}} takes too.}
}
\section{Options for reading}{
All but the first are for text, where what is not given is detected.
\describe{
  \item{\code{follow_external}}{Whether to open the other files that an HDF5 file
    names. The default is \code{FALSE}.}
  \item{\code{dtype}}{By default \code{"int64"} for whole numbers, and otherwise
    \code{"float64"}.}
  \item{\code{separator}}{One character. A space stands for any run of spaces and
    tabs.}
  \item{\code{decimal}}{\code{"."} or \code{","}.}
  \item{\code{header}}{Whether the table starts with the names of its columns.}
  \item{\code{row_names}}{Whether each row starts with its name.}
  \item{\code{skip_lines}}{How many lines to pass over before the table.}
  \item{\code{columns}}{Those to read: their names, or their positions from 1, not
    counting a column of row names.}
  \item{\code{missing_words}}{What stands for a missing value, besides \code{NA},
    \code{NaN}, \code{N/A} and nothing.}
}
}
\value{
\code{lx_load_labels} gives a character vector, or \code{NULL} if there are no
names. \code{lx_members} gives a data frame with a row for each array:
  \item{name}{What \code{lx_load} takes as \code{member}.}
  \item{dtype, shape}{As a load gives them. \code{shape} is a list.}
  \item{chunks}{A list of the shape of a chunk, or \code{NULL} where there is none.}
  \item{na_code}{An integer array's code for \code{NA}, as the nearest double.}
  \item{refusal}{Why the array cannot be read, or \code{NA} if it can.}
}
\examples{
path <- tempfile(fileext = ".zarr")
lx_save_all(list(heights = volcano, rivers = rivers), path, chunks = c(30, 30))
lx_members(path)

table <- tempfile(fileext = ".csv")
write.csv(mtcars, table)
lx_load_labels(table, 2)
}
