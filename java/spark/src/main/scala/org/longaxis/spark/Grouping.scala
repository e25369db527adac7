package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.longaxis.{DType, Statistic}
import org.longaxis.scaladsl._
import org.longaxis.spark.Fold.{ByKey, across}

/** A statistic of the rows of a sharded array that share each key. */
private object Grouping {
  def reduceBy(
      x: ShardedArray,
      keys: ShardedArray,
      op: Statistic,
      groups: Maybe[Long],
      skip: Scalar,
      correction: Scalar
  ): NDArray = scoped {
    refuseUnless(keys.rank == 1, s"reduceBy: keys has shape ${keys.shape}, but must be a vector")
    def ofNoRows(groups: Maybe[Long]) =
      x.layout.rowType.noRows.reduceBy(keys.layout.rowType.noRows, op, groups, 0, skip, correction)
    ofNoRows(0): Unit // refuses bad arguments before any pass
    val pairs = new ShardPairs(x, keys)
    val empty = ofNoRows(if (groups.content.nonEmpty || keys.size == 0) groups else enoughFor(keys))
    val groupCount = empty.shape.get(0)
    val shards = Shards.only(pairs.shards)(pairs.layout.rowsOfShards(_) > 0).map {
      case (shard, keys) => (shard, () => new ByKey(keys.compute(), groupCount))
    }
    def totals = new Totals(shards, x.dtype, empty.size, skip)

    if (x.size == 0) empty
    else {
      val result = op match {
        case Statistic.SUM   => totals.sum
        case Statistic.COUNT => totals.count
        case Statistic.MEAN  => totals.mean
        case Statistic.VAR   => totals.variance(correction)
        case _               => extreme(shards, op, empty, skip)
      }
      result.squeeze(0).astype(empty.dtype)
    }
  }

  /** A key out of range is left for the shard that has it to refuse. */
  private def enoughFor(keys: ShardedArray): Long =
    (keys.max().toBigInt + 1).max(1).min(Long.MaxValue).toLong

  /** @param empty what groups without rows give */
  private def extreme(
      shards: RDD[(Shard, () => ByKey)],
      op: Statistic,
      empty: NDArray,
      skip: Scalar
  ): NDArray = {
    val loser = if (op == Statistic.MAX) Double.NegativeInfinity else Double.PositiveInfinity
    val Seq(value, count) = Partials.reduce(shards, 2 * empty.size) { case (shard, byKey) =>
      val (array, fold) = (shard.compute(), byKey())
      val (value, count) = (fold(array, op, skip), fold.count(array, skip))
      // The NaN of a group that this shard lacks would beat the values of other shards.
      val givesNaN = array.dtype.isFloat && skip.content.isEmpty
      Seq(if (givesNaN) (count > 0).where(value, loser) else value, count)
    } { partials =>
      val oneGroup = NDArray.zeros(partials.head.shape.get(0), DType.INT64)
      Seq(partials.head.reduceBy(oneGroup, op, skip = skip), across(partials.last))
    }: @unchecked
    (count > 0).where(value, empty)
  }
}
