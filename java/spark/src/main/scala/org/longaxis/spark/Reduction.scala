package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._
import org.longaxis.spark.Partials.Partial
import org.longaxis.spark.Shards.Recipe

/** The reductions of a sharded array, over axes that include 0.
  *
  * Partial results keep their axes, and are merged by the operators that made them, so ties, NaNs
  * and missing values go as on one machine. Every result keeps its axes too.
  */
private final class Reduction(@transient private val x: ShardedArray, axes: Seq[Long], skip: Scalar)
    extends Serializable {

  def sum: NDArray = withoutOverflow(degree = 1)(_.plainSum)
  def mean: NDArray = withoutOverflow(degree = 1)(_.plainMean)
  def variance(correction: Scalar): NDArray =
    withoutOverflow(degree = 2)(_.plainVariance(correction))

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

  /** @param degree the power of the elements' scale by which the statistic grows */
  private def withoutOverflow(degree: Int)(statistic: Reduction => NDArray): NDArray = {
    val plain = statistic(this)
    if (!Headroom.mayBeNeeded(x.dtype, plain)) plain
    else {
      val recipes = x.shards.map[Recipe](shard => () => Headroom.scaledDown(shard.compute(), skip))
      val scaled = new ShardedArray(x.layout, recipes)
      val small = statistic(new Reduction(scaled, axes, Headroom.scaledSkip(skip)))
      plain.isfinite().where(plain, small * math.pow(Headroom.Factor, degree))
    }
  }

  private def plainSum: NDArray =
    reduce((shard, _) => Seq(Reduction.total(shard, axes, skip)))(_.map(across)).head

  private def plainMean: NDArray = {
    val totals = reduce { (shard, _) =>
      val rounded = shard.sum(axes, DType.FLOAT64, keepdims = true, skip)
      Seq(rounded, countOf(shard)) ++ Option.when(LongIntegers(shard.dtype))(wrappedSum(shard))
    }(_.map(across))
    val (rounded, count) = (totals(0), totals(1))
    totals.lift(2).fold(rounded)(rounded + LongIntegers.excess(_, rounded, 1)) / count
  }

  private def plainVariance(correction: Scalar): NDArray = {
    val moments = reduce((shard, _) => momentsOf(shard))(mergeMoments)
    val (count, squares) = (moments.head, moments.last)
    val freedom = count - NDArray.full(Seq(1), correction, DType.FLOAT64)
    (freedom > 0 & count > 0).where(squares / freedom, Double.NaN)
  }

  /** The count, the mean as a rounded part and a remainder, and the sum of squared distances from
    * it. With the remainder, a large mean costs no digits.
    */
  private def momentsOf(shard: NDArray): Partial = {
    val count = countOf(shard)
    val rounded = shard.mean(axes, DType.FLOAT64, keepdims = true, skip)
    val (centre, remainder, variance) =
      if (LongIntegers(shard.dtype)) {
        val whole = (count > 0).where(rounded.round(), 0)
        val excess = LongIntegers.excess(wrappedSum(shard), whole, count)
        (whole, excess / count, shard.variance(axes, keepdims = true, skip = skip))
      } else {
        val distances = shard - rounded
        missingIn(shard).foreach(distances.maskAssign(_, Double.NaN))
        val remainder = distances.mean(axes, keepdims = true, skip = Double.NaN)
        (rounded, remainder, distances.variance(axes, keepdims = true, skip = Double.NaN))
      }
    count +: Seq(centre, remainder, count * variance).map((count > 0).where(_, 0))
  }

  private def mergeMoments(moments: Partial): Partial = {
    val Seq(counts, rounded, remainders, squares) = moments: @unchecked
    val count = across(counts)
    val centre = across(counts / count.maximum(1) * rounded)
    val means = (counts > 0).where(rounded - centre + remainders, 0)
    val remainder = across(counts * means) / count.maximum(1)
    val distances = (counts > 0).where(means - remainder, 0)
    Seq(count, centre, remainder, across(squares + counts * distances.square()))
  }

  private def reduce(work: (NDArray, Span) => Partial)(merge: Partial => Partial) =
    Partials.reduce(x.occupied)(work)(merge)

  private def across(partials: NDArray) = partials.sum(axis = 0, keepdims = true)

  private def wrappedSum(shard: NDArray) = shard.sum(axes, DType.INT64, keepdims = true, skip)

  private def extremeOf(array: NDArray, largest: Boolean) =
    if (largest) array.max(axes, keepdims = true, skip) else array.min(axes, keepdims = true, skip)

  private def missingIn(shard: NDArray) = Reduction.missingIn(shard, skip)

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

  def missingIn(shard: NDArray, skip: Scalar): Option[NDArray] = skip.content.map {
    case value: Double if value.isNaN => shard.isnan()
    case _                            => shard === NDArray.full(Seq(1), skip, shard.dtype)
  }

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
