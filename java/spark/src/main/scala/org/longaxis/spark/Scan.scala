package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Running totals down axis 0. One pass finds the total of each shard, and a second, when the
  * result is used, starts each shard from the totals before it.
  *
  * Each output is the shard's start plus a running total within the shard, and the next start is
  * that same sum at the shard's end. Added in any other order, floats could fall at a seam.
  */
private object Scan {
  def cumsum(x: ShardedArray, reverse: Boolean, skip: Scalar): ShardedArray = scoped {
    val rowType = RowType.of("the result", x.layout.rowType.noRows.cumsum(axis = 0, skip = skip))
    val carries = Shards.spread(x.context, startsOf(x, reverse, skip))
    val recipes = x.shards.zip(carries).map[Recipe] { case (shard, (carry, mayOverflow)) =>
      () =>
        val array = shard.compute()
        val running = array.cumsum(axis = 0, Fold.carrierOf(array.dtype), reverse, skip)
        val scaled = Option.when(mayOverflow && running.isinf().any().toBoolean) {
          scaledRunning(array, reverse, skip)
        }
        addStart(carry.open(), running, scaled)
        if (running.dtype == rowType.dtype) running else running.astype(rowType.dtype)
    }
    new ShardedArray(x.layout.copy(rowType = rowType), recipes, x.origin)
  }

  /** Where each shard starts, and whether its own running totals may have overflowed. */
  private def startsOf(x: ShardedArray, reverse: Boolean, skip: Scalar) = {
    // A sum is quicker than the last running total, and the same unless it rounds.
    def totalsBy(running: NDArray => NDArray) = Partials.gather(x.shards) { (shard, _) =>
      if (!shard.dtype.isFloat || shard.size == 0)
        Seq(shard.sum(axis = 0, Fold.carrierOf(shard.dtype), keepdims = true, skip))
      else Seq(running(shard)(if (reverse) 0 else -1).expandDims(0))
    }.head
    val totals = totalsBy(_.cumsum(axis = 0, DType.FLOAT64, reverse, skip))
    val scaled =
      Option.when(Headroom.mayBeNeeded(x.dtype, totals))(totalsBy(scaledRunning(_, reverse, skip)))

    def inScanOrder[A](items: Seq[A]) = if (reverse) items.reverse else items
    var start = NDArray.zeros(x.layout.rowType.extents, totals.dtype)
    inScanOrder(inScanOrder(0 until x.shardCount).map { shard =>
      val (carry, end) = (new Parcel(start), totals(shard))
      addStart(start, end, scaled.map(_(shard)))
      start = end
      (carry, scaled.nonEmpty)
    })
  }

  private def scaledRunning(shard: NDArray, reverse: Boolean, skip: Scalar): NDArray = {
    val scaled = Headroom.scaledDown(shard, skip)
    scaled.cumsum(axis = 0, reverse = reverse, skip = Headroom.scaledSkip(skip), out = scaled)
  }

  /** Works in place. Where `running` has overflowed, `scaled` stands in for it. */
  private def addStart(start: NDArray, running: NDArray, scaled: Option[NDArray]): Unit = scoped {
    val standIn = scaled.map { small =>
      small.add(start / Headroom.Factor, out = small)
      (running.isfinite(), small.multiply(Headroom.Factor, out = small))
    }
    running.add(start, out = running)
    for ((isFinite, values) <- standIn) isFinite.where(running, values, out = running)
  }
}
