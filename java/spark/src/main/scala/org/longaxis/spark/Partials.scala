package org.longaxis.spark

import org.apache.spark.Partitioner
import org.apache.spark.rdd.RDD
import org.longaxis.scaladsl._

/** Brings what the shards give to the driver. A partial result is a few arrays, and several are
  * joined by joining each of their arrays along axis 0, always in shard order.
  */
private object Partials {
  type Partial = Seq[NDArray]

  /** Fixed, so that the order of merging depends on the number of shards alone. */
  private val MergedAtOnce = 16

  /** Every shard's result, joined. */
  def gather(shards: RDD[Shard])(work: (NDArray, Span) => Partial): Partial =
    joined(compute(shards, work).collect().toSeq)

  /** Merges neighbours on the executors until few are left, so the driver never holds them all.
    *
    * @param merge makes one partial result of several that are joined
    */
  def reduce(shards: RDD[Shard])(work: (NDArray, Span) => Partial)(
      merge: Partial => Partial
  ): Partial = {
    val shipped = new Parcel(merge)
    var level = compute(shards, work)
    while (level.getNumPartitions > MergedAtOnce) {
      val groups = (level.getNumPartitions - 1) / MergedAtOnce + 1
      level = level
        .mapPartitionsWithIndex((i, one) => one.map((i, _)))
        .partitionBy(new Neighbours(groups))
        .mapPartitions { group =>
          val inOrder = group.toSeq.sortBy(_._1).map(_._2)
          Iterator(Shards.inTask(Parcel.pack(shipped.open()(joined(inOrder)))))
        }
    }
    merge(joined(level.collect().toSeq))
  }

  private def compute(shards: RDD[Shard], work: (NDArray, Span) => Partial) = {
    val shipped = new Parcel(work)
    shards.map(shard => Shards.inTask(Parcel.pack(shipped.open()(shard.compute(), shard.span))))
  }

  private def joined(parcels: Seq[Array[Byte]]): Partial =
    scoped(parcels.map(Parcel.unpack[Partial]).transpose.map(NDArray.concat(_)))

  private final class Neighbours(val numPartitions: Int) extends Partitioner {
    override def getPartition(shard: Any): Int = shard.asInstanceOf[Int] / MergedAtOnce
  }
}
