package org.longaxis.spark

import org.longaxis.scaladsl._
import org.longaxis.spark.Partials.Partial

/** The top k of a sharded array is the top k among those of its shards. */
private object Selection {
  def topk(
      x: ShardedArray,
      k: Long,
      axis: Maybe[Long],
      largest: Boolean,
      skip: Scalar
  ): TopkResult = scoped {
    val axes = Reduction.axesOf("topk", x, axis)
    val available = axes.map(x.shape.get).product
    refuseUnless(
      0 <= k && k <= available,
      s"topk: k is $k, but shape ${x.shape} has $available elements to pick from"
    )
    def pick(array: NDArray, count: Long, offset: Long): Partial = {
      val best = array.topk(count, axis, largest, skip)
      Seq(best.values, best.indices + offset)
    }
    // Equal candidates stand in the order of their indices, so ties still go to the lowest.
    def merge(candidates: Partial): Partial = {
      val Seq(values, indices) = candidates: @unchecked
      val best = values.topk(k.min(values.shape.get(0)), axis = 0, largest, skip)
      Seq(best.values, indices.takeAlongAxis(best.indices, axis = 0))
    }

    val best =
      if (x.size == 0) pick(NDArray.zeros(x.shape, x.dtype), k, 0)
      else if (!axes.contains(0L)) Partials.gather(x.occupied)((shard, _) => pick(shard, k, 0))
      else {
        val inRow = available / x.shape.get(0)
        Partials.reduce(x.occupied, 2 * k * (x.size / available)) { shard =>
          pick(shard.compute(), k.min(shard.span.rows * inRow), shard.span.offset * inRow)
        }(merge)
      }
    TopkResult(best(0), best(1))
  }
}
