package org.longaxis.spark

import org.longaxis.{Metric, Statistic}
import org.longaxis.scaladsl._

/** What a [[ShardedArray]] computes from all its rows. These take the arguments of `NDArray`'s
  * operators but for `dtype` and `out`, and give local arrays with global indices.
  */
trait Statistics { this: ShardedArray =>
  def sum(axis: Axes = None, keepdims: Boolean = false, skip: Scalar = None): NDArray =
    Reduction("sum", this, axis, keepdims, skip)(_.sum(axis, None, keepdims, skip))(_.totals.sum)

  def mean(axis: Axes = None, keepdims: Boolean = false, skip: Scalar = None): NDArray =
    Reduction("mean", this, axis, keepdims, skip)(_.mean(axis, None, keepdims, skip))(
      _.totals.mean
    )

  def variance(
      axis: Axes = None,
      correction: Scalar = 0,
      keepdims: Boolean = false,
      skip: Scalar = None
  ): NDArray =
    Reduction("var", this, axis, keepdims, skip)(_.variance(axis, correction, keepdims, skip))(
      _.totals.variance(correction)
    )

  def min(axis: Axes = None, keepdims: Boolean = false, skip: Scalar = None): NDArray =
    Reduction("min", this, axis, keepdims, skip)(_.min(axis, keepdims, skip))(_.extreme(false))

  def max(axis: Axes = None, keepdims: Boolean = false, skip: Scalar = None): NDArray =
    Reduction("max", this, axis, keepdims, skip)(_.max(axis, keepdims, skip))(_.extreme(true))

  def argmin(axis: Axes = None, keepdims: Boolean = false, skip: Scalar = None): NDArray =
    Reduction("argmin", this, axis, keepdims, skip)(_.argmin(axis, keepdims, skip))(
      _.position(largest = false)
    )

  def argmax(axis: Axes = None, keepdims: Boolean = false, skip: Scalar = None): NDArray =
    Reduction("argmax", this, axis, keepdims, skip)(_.argmax(axis, keepdims, skip))(
      _.position(largest = true)
    )

  def topk(
      k: Long,
      axis: Maybe[Long] = -1L,
      largest: Boolean = true,
      skip: Scalar = None
  ): TopkResult = Selection.topk(this, k, axis, largest, skip)

  /** Takes a pass of its own to find a bound that is not given. */
  def histogram(bins: Operand = 10, low: Scalar = None, high: Scalar = None): HistogramResult =
    Histogram(this, bins, low, high)

  /** A statistic of the rows that share each key. Without `groups`, a pass finds the largest. */
  def reduceBy(
      keys: ShardedArray,
      op: Statistic,
      groups: Maybe[Long] = None,
      skip: Scalar = None,
      correction: Scalar = 0
  ): NDArray = Grouping.reduceBy(this, keys, op, groups, skip, correction)

  /** The covariance of each pair of columns. With `skip`, over the rows that both have. */
  def cov(correction: Scalar = 1, skip: Scalar = None): NDArray = Covariance(this, correction, skip)

  /** The `k` rows of this matrix that are nearest to each row of `queries`: what
    * `queries.nearest(points, k)` gives on one machine.
    */
  def nearest(queries: NDArray, k: Long, metric: Metric = Metric.EUCLIDEAN): NearestResult =
    Neighbours(this, queries, k, metric)

  /** The `k` largest singular values, and their vectors. For a PCA, centre the columns first. */
  def truncatedSvd(
      k: Long,
      tolerance: Scalar = None,
      maxIterations: Long = 1000,
      seed: Scalar = 0
  ): ShardedSvd = TruncatedSvd(this, k, tolerance, maxIterations, seed)
}

/** Part of a singular value decomposition. `u` has the shards and the ids of the matrix. */
final case class ShardedSvd(u: ShardedArray, s: NDArray, vt: NDArray)
