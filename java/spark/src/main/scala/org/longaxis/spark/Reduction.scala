package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._

/** The reductions of a sharded array, over axes that include 0.
  *
  * Each shard gives partial results that keep their axes. The driver stacks them in shard order and
  * reduces them with the same operators, so ties, NaNs and missing values go as on one machine.
  * Every result keeps its axes too.
  */
private final class Reduction(@transient private val x: ShardedArray, axes: Seq[Long], skip: Scalar)
    extends Serializable {

  def sum: NDArray = {
    val Seq(totals) = partials((shard, _) => Seq(Reduction.total(shard, axes, skip))): @unchecked
    across(totals)
  }

  def mean: NDArray = {
    val Seq(totals, counts) = partials { (shard, _) =>
      Seq(shard.sum(axes, DType.FLOAT64, keepdims = true, skip), countOf(shard))
    }: @unchecked
    across(totals) / across(counts)
  }

  /** A shard's mean travels as a rounded part and a remainder, so a large one costs no digits. */
  def variance(correction: Scalar): NDArray = {
    val Seq(counts, rounded, remainders, variances) = partials { (shard, _) =>
      val count = countOf(shard)
      val mean = shard.mean(axes, DType.FLOAT64, keepdims = true, skip)
      val distances = shard - mean
      missingIn(shard).foreach(distances.maskAssign(_, Double.NaN))
      val moments = Seq(
        mean,
        distances.mean(axes, keepdims = true, skip = Double.NaN),
        distances.variance(axes, keepdims = true, skip = Double.NaN)
      )
      count +: moments.map((count > 0).where(_, 0))
    }: @unchecked
    val count = across(counts)
    val means = (counts > 0).where(rounded - across(counts / count * rounded) + remainders, 0)
    val between = (means - across(counts * means) / count).square()
    val freedom = count - NDArray.full(Seq(1), correction, DType.FLOAT64)
    (freedom > 0 & count > 0).where(across(counts * (variances + between)) / freedom, Double.NaN)
  }

  def extreme(largest: Boolean): NDArray = {
    val Seq(values) = partials((shard, _) => Seq(extremeOf(shard, largest))): @unchecked
    extremeOf(values, largest)
  }

  def position(largest: Boolean): NDArray = {
    def positionIn(array: NDArray) =
      if (largest) array.argmax(axes, keepdims = true, skip)
      else array.argmin(axes, keepdims = true, skip)
    val positionsInRow = axes.filter(_ != 0).map(x.shape.get).product
    val Seq(values, positions) = partials { (shard, span) =>
      val position = positionIn(shard)
      // A lone value can be looked up. The -1 of a shard that is all missing finds a missing one.
      val value = if (axes.length == shard.rank) shard.take(position) else extremeOf(shard, largest)
      Seq(value, position + span.offset * positionsInRow)
    }: @unchecked
    val winner = positionIn(values)
    (winner < 0).where(-1, positions.takeAlongAxis(winner, axis = 0))
  }

  private def partials(of: (NDArray, Span) => Seq[NDArray]): Seq[NDArray] =
    Shards.gather(x.occupied)(of).transpose.map(NDArray.concat(_))

  private def across(partials: NDArray) = partials.sum(axis = 0, keepdims = true)

  private def extremeOf(array: NDArray, largest: Boolean) =
    if (largest) array.max(axes, keepdims = true, skip) else array.min(axes, keepdims = true, skip)

  private def missingIn(shard: NDArray): Option[NDArray] = skip.content.map {
    case value: Double if value.isNaN => shard.isnan()
    case _                            => shard === NDArray.full(Seq(1), skip, shard.dtype)
  }

  private def countOf(shard: NDArray): NDArray = {
    val shape = (0L until shard.rank.toLong).map(i => if (axes.contains(i)) 1 else shard.shape.get(i))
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
