package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._
import org.longaxis.spark.Partials.Partial

/** The reductions of a sharded array, over axes that include 0.
  *
  * Partial results keep their axes, and are merged by the operators that made them, so ties, NaNs
  * and missing values go as on one machine. Every result keeps its axes too.
  */
private final class Reduction(@transient private val x: ShardedArray, axes: Seq[Long], skip: Scalar)
    extends Serializable {

  def sum: NDArray =
    reduce((shard, _) => Seq(Reduction.total(shard, axes, skip)))(_.map(across)).head

  def mean: NDArray = {
    val Seq(total, count) = reduce { (shard, _) =>
      Seq(shard.sum(axes, DType.FLOAT64, keepdims = true, skip), countOf(shard))
    }(_.map(across)): @unchecked
    total / count
  }

  def variance(correction: Scalar): NDArray = {
    val moments = reduce((shard, _) => momentsOf(shard))(mergeMoments)
    val (count, squares) = (moments.head, moments.last)
    val freedom = count - NDArray.full(Seq(1), correction, DType.FLOAT64)
    (freedom > 0 & count > 0).where(squares / freedom, Double.NaN)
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
    missingIn(value).fold(position)(_.where(-1, position))
  }

  /** The count, the mean as a rounded part and a remainder, and the sum of squared distances from
    * it. With the remainder, a large mean costs no digits.
    */
  private def momentsOf(shard: NDArray): Partial = {
    val count = countOf(shard)
    val rounded = shard.mean(axes, DType.FLOAT64, keepdims = true, skip)
    val distances = shard - rounded
    missingIn(shard).foreach(distances.maskAssign(_, Double.NaN))
    val remainder = distances.mean(axes, keepdims = true, skip = Double.NaN)
    val squares = count * distances.variance(axes, keepdims = true, skip = Double.NaN)
    count +: Seq(rounded, remainder, squares).map((count > 0).where(_, 0))
  }

  private def mergeMoments(moments: Partial): Partial = {
    val Seq(counts, rounded, remainders, squares) = moments: @unchecked
    val count = across(counts)
    val centre = across(counts / count.maximum(1) * rounded)
    val means = (counts > 0).where(rounded - centre + remainders, 0)
    val remainder = across(counts * means) / count.maximum(1)
    Seq(count, centre, remainder, across(squares + counts * (means - remainder).square()))
  }

  private def reduce(work: (NDArray, Span) => Partial)(merge: Partial => Partial) =
    Partials.reduce(x.occupied)(work)(merge)

  private def across(partials: NDArray) = partials.sum(axis = 0, keepdims = true)

  private def extremeOf(array: NDArray, largest: Boolean) =
    if (largest) array.max(axes, keepdims = true, skip) else array.min(axes, keepdims = true, skip)

  private def missingIn(shard: NDArray): Option[NDArray] = skip.content.map {
    case value: Double if value.isNaN => shard.isnan()
    case _                            => shard === NDArray.full(Seq(1), skip, shard.dtype)
  }

  private def countOf(shard: NDArray): NDArray = {
    val shape = axes.foldLeft(shard.shape.toArray)((all, axis) => all.updated(axis.toInt, 1L))
    val all = NDArray.full(shape, axes.map(shard.shape.get).product)
    missingIn(shard).fold(all)(all - _.countNonzero(axes, keepdims = true))
  }
}

private object Reduction {

  /** Floats are added in float64, and rounded once the shards are merged. */
  def carrierOf(dtype: DType): Option[DType] = Option.when(dtype.isFloat)(DType.FLOAT64)

  def total(shard: NDArray, axes: Seq[Long], skip: Scalar): NDArray =
    shard.sum(axes, carrierOf(shard.dtype), keepdims = true, skip)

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
