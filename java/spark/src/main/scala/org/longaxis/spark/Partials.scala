package org.longaxis.spark

import org.apache.spark.Partitioner
import org.apache.spark.rdd.RDD
import org.longaxis.scaladsl._

/** Brings what the shards give to the driver. A partial result is a few arrays, and several are
  * joined by joining each of their arrays along axis 0, always in shard order.
  */
private object Partials {
  type Partial = Seq[NDArray]

  /** They pass through a heap. */
  private val ElementsMergedAtOnce = 1L << 23

  /** Every shard's result, joined. */
  def gather(shards: RDD[Shard])(work: (NDArray, Span) => Partial): Partial =
    joined(compute(shards)(shard => work(shard.compute(), shard.span)).collect().toSeq)

  /** Merges neighbours on the executors until few are left, so the driver never holds them all.
    *
    * @param size about how many elements a partial result has
    * @param merge makes one partial result of several that are joined
    */
  def reduce[S](shards: RDD[S], size: Long)(work: S => Partial)(
      merge: Partial => Partial
  ): Partial = {
    // The order of merging thus depends on the shapes alone.
    val atOnce = (ElementsMergedAtOnce / size.max(1)).max(2).min(16).toInt
    val shipped = new Parcel(merge)
    var level = compute(shards)(work)
    while (level.getNumPartitions > atOnce)
      level = level
        .mapPartitionsWithIndex((i, one) => one.map((i, _)))
        .partitionBy(new Runs(level.getNumPartitions, atOnce))
        .mapPartitions { run =>
          val inOrder = run.toSeq.sortBy(_._1).map(_._2)
          Iterator(Shards.inTask(Parcel.pack(shipped.open()(joined(inOrder)))))
        }
    merge(joined(level.collect().toSeq))
  }

  private def compute[S](shards: RDD[S])(work: S => Partial) = {
    val shipped = new Parcel(work)
    shards.map(shard => Shards.inTask(Parcel.pack(shipped.open()(shard))))
  }

  private def joined(parcels: Seq[Array[Byte]]): Partial =
    scoped(parcels.map(Parcel.unpack[Partial]).transpose.map(NDArray.concat(_)))

  private final class Runs(count: Int, length: Int) extends Partitioner {
    override val numPartitions: Int = (count - 1) / length + 1
    override def getPartition(index: Any): Int = index.asInstanceOf[Int] / length
  }
}
