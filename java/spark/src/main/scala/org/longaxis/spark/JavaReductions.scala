package org.longaxis.spark

import scala.annotation.varargs

import org.longaxis.{NDArray, Statistic, TopkResult}
import org.longaxis.scaladsl
import org.longaxis.scaladsl.{Axes, Scalar}
import org.longaxis.spark.JavaShardedArray.fromScala

/** The operations of a [[JavaShardedArray]] that know about missing values. A reduction with no
  * axes covers them all.
  */
class JavaReductions private[spark] (x: ShardedArray, skip: Scalar) extends Serializable {
  @varargs def sum(axes: Long*): NDArray = x.sum(orAll(axes), skip = skip).asJava
  @varargs def mean(axes: Long*): NDArray = x.mean(orAll(axes), skip = skip).asJava
  @varargs def min(axes: Long*): NDArray = x.min(orAll(axes), skip = skip).asJava
  @varargs def max(axes: Long*): NDArray = x.max(orAll(axes), skip = skip).asJava
  @varargs def argmin(axes: Long*): NDArray = x.argmin(orAll(axes), skip = skip).asJava
  @varargs def argmax(axes: Long*): NDArray = x.argmax(orAll(axes), skip = skip).asJava
  @varargs def `var`(axes: Long*): NDArray = `var`(axes.toArray, 0)

  def `var`(axes: Array[Long], correction: Double): NDArray =
    x.variance(orAll(axes.toSeq), correction, skip = skip).asJava

  def cov(): NDArray = cov(1)
  def cov(correction: Double): NDArray = x.cov(correction, skip).asJava

  def reduceBy(keys: JavaShardedArray, op: Statistic): NDArray =
    x.reduceBy(keys.asScala, op, skip = skip).asJava

  def reduceBy(keys: JavaShardedArray, op: Statistic, groups: Long): NDArray =
    reduceBy(keys, op, groups, 0)

  def reduceBy(keys: JavaShardedArray, op: Statistic, groups: Long, correction: Double): NDArray =
    x.reduceBy(keys.asScala, op, groups, skip, correction).asJava

  def topk(k: Long): TopkResult = topk(k, -1, largest = true)

  def topk(k: Long, axis: Long, largest: Boolean): TopkResult =
    toJava(x.topk(k, axis, largest, skip))

  /** Picks from the flattened array. */
  def topkFlat(k: Long, largest: Boolean): TopkResult = toJava(x.topk(k, None, largest, skip))

  def cumsum(): JavaShardedArray = fromScala(x.cumsum(skip = skip))
  def cumsum(axis: Long): JavaShardedArray = cumsum(axis, reverse = false)

  def cumsum(axis: Long, reverse: Boolean): JavaShardedArray =
    fromScala(x.cumsum(axis, reverse, skip))

  private def orAll(axes: Seq[Long]): Axes = if (axes.isEmpty) None else axes

  private def toJava(best: scaladsl.TopkResult) =
    new TopkResult(best.values.asJava, best.indices.asJava)
}
