package org.longaxis.spark

import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Running totals down axis 0. One pass finds the total of each shard, and a second, when the
  * result is used, starts each shard from the totals before it.
  */
private object Scan {
  def cumsum(x: ShardedArray, reverse: Boolean, skip: Scalar): ShardedArray = scoped {
    val rowType = RowType.of("the result", x.layout.rowType.noRows.cumsum(axis = 0, skip = skip))
    val totals = Partials.gather(x.shards)((shard, _) => Seq(Reduction.total(shard, Seq(0), skip)))
    val starts = totals.head.cumsum(axis = 0, reverse = reverse, includeInitial = true)
    val carries = (0 until x.shardCount).map(i => new Parcel(starts(if (reverse) i + 1 else i)))

    val recipes = x.shards.zip(Shards.spread(x.context, carries)).map[Recipe] {
      case (shard, carry) =>
        () =>
          val array = shard.compute()
          val running = array.cumsum(axis = 0, Reduction.carrierOf(array.dtype), reverse, skip)
          running.add(carry.open(), out = running)
          if (running.dtype == rowType.dtype) running else running.astype(rowType.dtype)
    }
    new ShardedArray(x.layout.copy(rowType = rowType), recipes)
  }
}
