package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._

/** The covariances of a sharded matrix's columns, from those of its shards and their means. With
  * `skip`, each pair of columns has its own count and means.
  */
private object Covariance {
  def apply(x: ShardedArray, correction: Scalar, skip: Scalar): NDArray = scoped {
    refuseUnless(x.rank <= 2, s"cov: the shape is ${x.shape}, but must have one or two axes")
    val sample = NDArray.zeros(0L +: Seq.fill(x.rank - 1)(1L), x.dtype)
    val dtype = sample.cov(correction = correction, skip = skip).dtype
    if (x.size == 0) NDArray.zeros(x.shape, x.dtype).cov()
    else if (x.rank == 1)
      x.mapTo(RowType(x.dtype, Vector(1)))(_.expandDims(1)).cov(correction, skip)(0, 0)
    else {
      def plain(prepare: NDArray => NDArray, skip: Scalar) = {
        val moments = Partials.reduce(x.occupied, 4 * x.shape.get(1) * x.shape.get(1)) { shard =>
          momentsOf(prepare(shard.compute()), skip).toPartial
        }(Moments.fromPartial(_).merged(_.matrixTranspose()).toPartial)
        Moments.fromPartial(moments).dividedLess(correction)(0)
      }
      Headroom
        .mend(x.dtype, plain(identity, skip), degree = 2) {
          plain(Headroom.scaledDown(_, skip), Headroom.scaledSkip(skip))
        }
        .astype(dtype)
    }
  }

  /** Element (i, j) of a mean is that of column i, over the rows that column j has too. */
  private def momentsOf(shard: NDArray, skip: Scalar): Moments = {
    val (count, centre, remainder) = Fold.missingIn(shard, skip) match {
      case None =>
        val centre = shard.mean(axis = 0, DType.FLOAT64, keepdims = true)
        val remainder = Moments.distances(shard, centre).mean(axis = 0, keepdims = true)
        (NDArray.full(Seq(1, 1), shard.shape.get(0)), centre, remainder.transpose())
      case Some(isMissing) =>
        // An infinity must spoil only the pairs that have its row, as it does in the products.
        val isPresent = !isMissing
        val isUsable = isPresent & shard.isfinite()
        val sum = isUsable.where(shard, 0).sum(axis = 0, DType.FLOAT64, keepdims = true)
        val centre = sum / isUsable.countNonzero(axis = 0).maximum(1)
        val distances = isUsable.where(Moments.distances(shard, centre), 0)
        val count = isPresent.transpose().matmul(isPresent, DType.FLOAT64)
        (count, centre, distances.transpose().matmul(isPresent, DType.FLOAT64) / count)
    }
    val products = count * covariancesOf(shard, skip)
    Moments.fromPartial(Seq(count, centre.transpose(), remainder, products).map(_.expandDims(0)))
  }

  /** In float64. Those of a shard may overflow float32 although the array's do not. */
  private def covariancesOf(shard: NDArray, skip: Scalar): NDArray = {
    val plain = shard.cov(correction = 0, skip = skip)
    if (plain.dtype == DType.FLOAT64 || !plain.isinf().any().toBoolean) plain.astype(DType.FLOAT64)
    else {
      val wide = shard.astype(DType.FLOAT64)
      val marked = Fold.missingIn(shard, skip).fold(wide)(_.where(Double.MaxValue, wide))
      marked.cov(correction = 0, skip = Headroom.scaledSkip(skip))
    }
  }
}
