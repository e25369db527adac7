package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._

/** A total of 64-bit integers loses its low bits in float64, and its high ones in int64, where it
  * wraps. Together the two are exact.
  */
private object LongIntegers {
  private val HalfWord = 1L << 32

  def apply(dtype: DType): Boolean = dtype == DType.INT64 || dtype == DType.UINT64

  /** By how much a total exceeds a whole float64 that is within 2^63 of it. */
  def excess(wrappedTotal: NDArray, whole: NDArray): NDArray = {
    def lowHalf(value: NDArray) = value.remainder(HalfWord).astype(DType.INT64)
    val wrapped = lowHalf((whole / HalfWord).floor()) * HalfWord + lowHalf(whole)
    (wrappedTotal - wrapped).astype(DType.FLOAT64)
  }
}
