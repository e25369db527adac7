package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.longaxis.DType
import org.longaxis.scaladsl._
import org.longaxis.spark.Fold.across
import org.longaxis.spark.Partials.Partial

/** Sums, means and variances over the shards of an array, in float64 or in 64-bit integers.
  *
  * @param resultSize the elements of a result
  */
private final class Totals[F <: Fold](
    @transient private val shards: RDD[(Shard, () => F)],
    dtype: DType,
    resultSize: Long,
    skip: Scalar
) extends Serializable {

  def sum: NDArray = withoutOverflow(degree = 1)(_.plainSum)
  def mean: NDArray = withoutOverflow(degree = 1)(_.plainMean)
  def count: NDArray = reduce((shard, fold) => Seq(fold.count(shard, skip)))(_.map(across)).head

  def variance(correction: Scalar): NDArray =
    withoutOverflow(degree = 2)(_.moments.dividedLess(correction))

  /** @param degree the power of the elements' scale by which the statistic grows */
  private def withoutOverflow(degree: Int)(statistic: Totals[F] => NDArray): NDArray =
    Headroom.mend(dtype, statistic(this), degree) {
      val scaled = shards.map { case (shard, fold) =>
        (shard.map(Headroom.scaledDown(_, skip)), fold)
      }
      statistic(new Totals(scaled, dtype, resultSize, Headroom.scaledSkip(skip)))
    }

  private def plainSum: NDArray =
    reduce((shard, fold) => Seq(fold.sum(shard, Fold.carrierOf(dtype), skip)))(_.map(across)).head

  private def plainMean: NDArray = {
    val totals = reduce { (shard, fold) =>
      def sumIn(carrier: DType) = fold.sum(shard, Some(carrier), skip)
      Seq(sumIn(DType.FLOAT64), fold.count(shard, skip)) ++
        Option.when(LongIntegers(dtype))(sumIn(DType.INT64))
    }(_.map(across))
    val (rounded, count) = (totals(0), totals(1))
    totals.lift(2).fold(rounded)(rounded + LongIntegers.excess(_, rounded)) / count
  }

  private def moments: Moments = Moments.fromPartial(
    reduce(Moments.of(_, _, skip).toPartial)(Moments.fromPartial(_).merged(identity).toPartial)
  )

  private def reduce(work: (NDArray, Fold) => Partial)(merge: Partial => Partial) =
    Partials.reduce(shards, 4 * resultSize) { case (shard, fold) =>
      work(shard.compute(), fold())
    }(merge)
}
