package org.longaxis.spark

import org.longaxis.scaladsl._

/** The top k of a sharded array: each shard gives its own, and the driver picks among those. */
private object Selection {
  def topk(x: ShardedArray, k: Long, axis: Maybe[Long], largest: Boolean, skip: Scalar): TopkResult =
    scoped {
      val axes = Reduction.axesOf("topk", x, axis)
      val available = axes.map(x.shape.get).product
      refuseUnless(
        0 <= k && k <= available,
        s"topk: k is $k, but shape ${x.shape} has $available elements to pick from"
      )
      def pick(array: NDArray, k: Long) = array.topk(k, axis, largest, skip)

      if (x.size == 0) pick(NDArray.zeros(x.shape, x.dtype), k)
      else {
        val crossesShards = axes.contains(0L)
        val positionsInRow = if (crossesShards) available / x.shape.get(0) else 0
        val Seq(values, indices) = Shards.gather(x.occupied) { (shard, span) =>
          val best = pick(shard, if (crossesShards) k.min(span.rows * positionsInRow) else k)
          Seq(best.values, best.indices + span.offset * positionsInRow)
        }.transpose.map(NDArray.concat(_)): @unchecked

        if (!crossesShards) TopkResult(values, indices)
        else {
          // Equal candidates stand in the order of their indices, so ties still go to the lowest.
          val best = values.topk(k, axis = 0, largest, skip)
          TopkResult(best.values, indices.takeAlongAxis(best.indices, axis = 0))
        }
      }
    }
}
