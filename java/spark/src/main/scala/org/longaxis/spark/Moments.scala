package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._
import org.longaxis.spark.Fold.across
import org.longaxis.spark.Partials.Partial

/** The partial result of a variance or a covariance. The mean is in two parts, so that a large one
  * costs no digits. Where the count is 0, so is all else.
  *
  * @param products the sum of the products of the distances from the mean
  */
private final case class Moments(
    count: NDArray,
    centre: NDArray,
    remainder: NDArray,
    products: NDArray
) {
  def toPartial: Partial = count +: Seq(centre, remainder, products).map((count > 0).where(_, 0))

  def dividedLess(correction: Scalar): NDArray = {
    val freedom = count - NDArray.full(Seq(1), correction, DType.FLOAT64)
    (freedom > 0 & count > 0).where(products / freedom, Double.NaN)
  }

  /** Of several that are joined along axis 0.
    *
    * @param partner gives for each distance the one that it is multiplied by
    */
  def merged(partner: NDArray => NDArray): Moments = {
    val total = across(count)
    val common = across(count / total.maximum(1) * centre)
    val means = (count > 0).where(centre - common + remainder, 0)
    val rest = across(count * means) / total.maximum(1)
    val distances = (count > 0).where(means - rest, 0)
    Moments(total, common, rest, across(products + count * (distances * partner(distances))))
  }
}

private object Moments {
  private val ExactBelow = math.pow(2, 53)

  def fromPartial(arrays: Partial): Moments = Moments(arrays(0), arrays(1), arrays(2), arrays(3))

  def of(shard: NDArray, fold: Fold, skip: Scalar): Moments = {
    val (count, centre) = (fold.count(shard, skip), fold.mean(shard, skip))
    val all = distances(shard, fold.spread(centre))
    val present = Fold.missingIn(shard, skip).fold(all)(_.where(Double.NaN, all))
    val squares = count * fold.variance(present, Double.NaN)
    Moments(count, centre, fold.mean(present, Double.NaN), squares)
  }

  /** In float64, and with the low bits that a 64-bit integer would lose in becoming one. */
  def distances(x: NDArray, centre: NDArray): NDArray =
    if (!LongIntegers(x.dtype)) x - centre
    else {
      // Split, a small negative one would become -2^32, and round the centre away.
      val low = (x > -ExactBelow & x < ExactBelow).where(0, x & 0xffffffffL)
      x - low - centre + low
    }
}
