package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._

/** The histogram of a sharded array: every shard counts between the same edges. */
private object Histogram {
  def apply(x: ShardedArray, bins: Operand, low: Scalar, high: Scalar): HistogramResult = scoped {
    def emptyHistogram(from: Scalar, to: Scalar) = x.layout.rowType.noRows.histogram(bins, from, to)
    emptyHistogram(None, None): Unit // refuses bad bins before any pass

    val hasEdges = bins.content.exists(_.isInstanceOf[NDArray])
    lazy val extremes = Partials.gather(x.occupied) { (shard, _) =>
      Seq(NDArray.stack(Seq(shard.min(), shard.max())))
    }.head
    def bound(stated: Scalar, found: => NDArray): Scalar =
      if (hasEdges || stated.content.nonEmpty || x.size == 0) stated
      else if (x.dtype.isFloat || x.dtype == DType.BOOL) found.astype(DType.FLOAT64).toDouble
      else found.toBigInt
    val (from, to) = (bound(low, extremes.min()), bound(high, extremes.max()))

    val edges = emptyHistogram(from, to).edges
    val counts = Partials.reduce(x.shards, edges.size) { shard =>
      Seq(shard.compute().histogram(bins, from, to).counts.expandDims(0))
    }(_.map(Fold.across))
    HistogramResult(counts.head.squeeze(0), edges)
  }
}
