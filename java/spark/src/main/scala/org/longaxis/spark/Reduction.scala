package org.longaxis.spark

import org.longaxis.scaladsl._
import org.longaxis.spark.Partials.Partial

/** The reductions of a sharded array, over axes that include 0.
  *
  * Partial results keep their axes, and are merged by the operators that made them, so ties, NaNs
  * and missing values go as on one machine. Every result keeps its axes too.
  */
private final class Reduction(@transient private val x: ShardedArray, axes: Seq[Long], skip: Scalar)
    extends Serializable {
  private val resultSize = x.size / axes.map(x.shape.get).product

  def totals: Totals[Fold] = {
    val fold: Fold = Fold.Along(axes)
    new Totals(x.occupied.map((_, () => fold)), x.dtype, resultSize, skip)
  }

  def extreme(largest: Boolean): NDArray =
    reduce((shard, _) => Seq(extremeOf(shard, largest)))(_.map(extremeOf(_, largest))).head

  def position(largest: Boolean): NDArray = {
    def positionIn(array: NDArray) =
      if (largest) array.argmax(axes, keepdims = true, skip)
      else array.argmin(axes, keepdims = true, skip)
    val positionsInRow = axes.filter(_ != 0).map(x.shape.get).product
    val Seq(value, position) = reduce { (shard, span) =>
      val position = positionIn(shard)
      // A lone value can be looked up. The -1 of a shard that is all missing finds a missing one.
      val value = if (axes.length == shard.rank) shard.take(position) else extremeOf(shard, largest)
      Seq(value, position + span.offset * positionsInRow)
    } { candidates =>
      val winner = positionIn(candidates.head)
      candidates.map(_.takeAlongAxis(winner, axis = 0))
    }: @unchecked
    Fold.missingIn(value, skip).fold(position)(_.where(-1, position))
  }

  private def reduce(work: (NDArray, Span) => Partial)(merge: Partial => Partial) =
    Partials.reduce(x.occupied, 2 * resultSize)(shard => work(shard.compute(), shard.span))(merge)

  private def extremeOf(array: NDArray, largest: Boolean) =
    if (largest) array.max(axes, keepdims = true, skip) else array.min(axes, keepdims = true, skip)
}

private object Reduction {

  /** Counts axes from 0, and takes none to mean all. */
  def axesOf(operator: String, x: ShardedArray, axis: Argument): Seq[Long] = {
    val listed = axis.content.fold[Seq[Long]](0L until x.rank.toLong) {
      case several: Array[Long] => several.toSeq
      case one                  => Seq(one.asInstanceOf[Number].longValue)
    }
    val axes = listed.map { axis =>
      refuseUnless(
        -x.rank <= axis && axis < x.rank,
        s"$operator: axis is $axis, but shape ${x.shape} has ${x.rank} axes"
      )
      if (axis < 0) axis + x.rank else axis
    }
    refuseUnless(axes.distinct == axes, s"$operator: an axis is listed more than once")
    axes.toVector
  }

  /** @param local the operator on one machine, which settles the result's dtype and the errors
    * @param sharded the same across shards
    */
  def apply(operator: String, x: ShardedArray, axis: Axes, keepdims: Boolean, skip: Scalar)(
      local: NDArray => NDArray
  )(sharded: Reduction => NDArray): NDArray = scoped {
    val axes = axesOf(operator, x, axis)
    if (x.size == 0) local(NDArray.zeros(x.shape, x.dtype))
    else if (!axes.contains(0L)) x.map(local).collect()
    else {
      val dtype = local(NDArray.zeros(Seq.fill(x.rank)(1), x.dtype)).dtype
      val result = sharded(new Reduction(x, axes, skip)).astype(dtype)
      if (keepdims) result else result.squeeze(axes)
    }
  }
}
