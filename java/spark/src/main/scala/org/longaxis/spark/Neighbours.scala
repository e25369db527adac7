package org.longaxis.spark

import org.longaxis.{DType, Metric}
import org.longaxis.scaladsl._
import org.longaxis.spark.Partials.Partial

/** The nearest rows of a sharded matrix are the nearest among those of its shards. A partial result
  * has a column for each query.
  */
private object Neighbours {
  def apply(points: ShardedArray, queries: NDArray, k: Long, metric: Metric): NearestResult =
    scoped {
      val count = points.shape.get(0)
      refuseUnless(0 <= k && k <= count, s"nearest: k is $k, but there are $count points")
      val none = queries.nearest(points.layout.rowType.noRows, 0, metric) // refuses bad shapes
      val dtype = none.distances.dtype
      // Distances that were rounded to float32 could tie, and then be merged in the wrong order.
      val asked = if (dtype == DType.FLOAT64) queries else queries.astype(DType.FLOAT64)
      val places = k * (queries.size / points.shape.get(1))

      if (k == 0) none
      else {
        val Seq(distances, indices) = Partials.reduce(points.occupied, 2 * places) { shard =>
          val found = asked.nearest(shard.compute(), k.min(shard.span.rows), metric)
          Seq(found.distances, found.indices + shard.span.offset).map(_.transpose())
        }(merge(_, k, metric)): @unchecked
        NearestResult(distances.transpose().astype(dtype).copy(), indices.transpose().copy())
      }
    }

  /** Equal candidates stand in the order of their indices, so ties still go to the lowest. */
  private def merge(candidates: Partial, k: Long, metric: Metric): Partial = {
    val Seq(distances, indices) = candidates: @unchecked
    val largest = metric == Metric.INNER_PRODUCT
    val best = distances.topk(k.min(distances.shape.get(0)), axis = 0, largest, skip = Double.NaN)
    Seq(best.values, best.values.isnan().where(-1, indices.takeAlongAxis(best.indices, axis = 0)))
  }
}
