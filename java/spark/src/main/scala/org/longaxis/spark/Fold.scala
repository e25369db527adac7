package org.longaxis.spark

import org.longaxis.{DType, Statistic}
import org.longaxis.scaladsl._

/** Which elements of a shard make each element of its partial result, whose axis 0 has length 1. */
private sealed trait Fold {
  def sum(x: NDArray, dtype: Option[DType], skip: Scalar): NDArray
  def mean(x: NDArray, skip: Scalar): NDArray
  def variance(x: NDArray, skip: Scalar): NDArray
  def count(x: NDArray, skip: Scalar): NDArray

  /** A partial result, arranged so that each element of the shard meets its own. */
  def spread(partial: NDArray): NDArray
}

private object Fold {
  def missingIn(x: NDArray, skip: Scalar): Option[NDArray] = skip.content.map {
    case value: Double if value.isNaN => x.isnan()
    case _                            => x === NDArray.full(Seq(1), skip, x.dtype)
  }

  /** Floats are added in float64, and rounded once the shards are merged. */
  def carrierOf(dtype: DType): Option[DType] = Option.when(dtype.isFloat)(DType.FLOAT64)

  /** Merges the sums of several shards. */
  def across(partials: NDArray): NDArray = partials.sum(axis = 0, keepdims = true)

  /** Along some axes, of which 0 is one. */
  final case class Along(axes: Seq[Long]) extends Fold {
    def sum(x: NDArray, dtype: Option[DType], skip: Scalar): NDArray =
      x.sum(axes, dtype, keepdims = true, skip)

    def mean(x: NDArray, skip: Scalar): NDArray = x.mean(axes, DType.FLOAT64, keepdims = true, skip)
    def variance(x: NDArray, skip: Scalar): NDArray = x.variance(axes, keepdims = true, skip = skip)
    def spread(partial: NDArray): NDArray = partial

    def count(x: NDArray, skip: Scalar): NDArray = {
      val shape = axes.foldLeft(x.shape.toArray)((all, axis) => all.updated(axis.toInt, 1L))
      val all = NDArray.full(shape, axes.map(x.shape.get).product)
      missingIn(x, skip).fold(all)(all - _.countNonzero(axes, keepdims = true))
    }
  }

  /** The rows that share a key. */
  final class ByKey(keys: NDArray, groups: Long) extends Fold {
    def apply(x: NDArray, statistic: Statistic, skip: Scalar): NDArray =
      x.reduceBy(keys, statistic, groups, skip = skip).expandDims(0)

    // After a cast, other elements might equal skip, or the missing ones not.
    def sum(x: NDArray, dtype: Option[DType], skip: Scalar): NDArray =
      dtype.filter(_ != x.dtype).fold(apply(x, Statistic.SUM, skip)) { wider =>
        val cast = x.astype(wider)
        apply(missingIn(x, skip).fold(cast)(_.where(0, cast)), Statistic.SUM, None)
      }

    def mean(x: NDArray, skip: Scalar): NDArray = sum(x, Some(DType.FLOAT64), skip) / count(x, skip)
    def variance(x: NDArray, skip: Scalar): NDArray = apply(x, Statistic.VAR, skip)
    def count(x: NDArray, skip: Scalar): NDArray = apply(x, Statistic.COUNT, skip)
    def spread(partial: NDArray): NDArray = partial(0).take(keys, axis = 0)
  }
}
