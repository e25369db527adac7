\name{lx_set_threads}
\alias{lx_set_threads}
\alias{lx_threads}
\alias{lx_simd_target}
\alias{lx_version}
\alias{lx_device_count}
\alias{lx_device_describe}
\alias{lx_synchronize}
\title{Threads and Devices}
\description{
What the library computes on.
}
\usage{
lx_threads()
lx_set_threads(count)
lx_simd_target()
lx_version()
lx_device_count(kind)
lx_device_describe(device)
lx_synchronize(device)
}
\arguments{
  \item{count}{The most threads that one call may use, or 0 for the default.
    Results do not depend on it.}
  \item{kind}{Either \code{"cpu"} or \code{"cuda"}.}
  \item{device}{A name such as \code{"cpu"} or \code{"cuda:0"}.}
}
\value{
\item{lx_threads}{The most threads that one call may use.}
\item{lx_set_threads}{The earlier count, invisibly.}
\item{lx_simd_target}{\code{"avx512"}, \code{"avx2"}, \code{"neon"} or
  \code{"baseline"}.}
\item{lx_version}{The version of the C library.}
\item{lx_device_count}{How many devices of that kind can be used.}
\item{lx_device_describe}{A list of \code{name}, \code{total_bytes} and
  \code{free_bytes}.}
\item{lx_synchronize}{\code{NULL}, invisibly, once the work that is queued on the
  device is done.}
}
\examples{
earlier <- lx_set_threads(1)
lx_set_threads(earlier)
lx_device_describe("cpu")
}
