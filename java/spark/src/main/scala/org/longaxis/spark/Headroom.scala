package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._

/** A shard's total may overflow although the array's does not. It is then worked out again from
  * elements that are scaled down by a power of two, which costs no digits that such a total has.
  */
private object Headroom {

  /** More than an array has elements. */
  val Factor: Double = math.pow(2, 64)

  /** Only float64 elements can overflow the float64 that carries their totals. */
  def mayBeNeeded(elements: DType, totals: NDArray): Boolean =
    elements == DType.FLOAT64 && !totals.isfinite().all().toBoolean

  /** Replaces what is not finite in a statistic, which grows as a power of the elements' scale. */
  def mend(elements: DType, plain: NDArray, degree: Int)(ofScaled: => NDArray): NDArray =
    if (!mayBeNeeded(elements, plain)) plain
    else plain.isfinite().where(plain, ofScaled * math.pow(Factor, degree.toDouble))

  def scaledDown(shard: NDArray, skip: Scalar): NDArray = scoped {
    val scaled = shard / Factor
    Fold.missingIn(shard, skip).foreach(scaled.maskAssign(_, Double.MaxValue))
    scaled
  }

  /** What marks the missing elements there, since no scaled one can equal it. */
  def scaledSkip(skip: Scalar): Scalar = skip.content.map(_ => Double.MaxValue)
}
