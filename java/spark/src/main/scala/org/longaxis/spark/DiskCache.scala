package org.longaxis.spark

import org.apache.spark.TaskContext
import org.apache.spark.rdd.RDD
import org.apache.spark.storage.StorageLevel
import org.longaxis.{Shape, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.RddSource.Arrays

/** Keeps each partition's arrays, joined, on the disk of the executor that first computes them.
  * Spark deletes them once the driver no longer refers to the result.
  */
private object DiskCache {

  /** A run of a shard's elements, with the shape of the whole. One is on the heap at a time. */
  private type Piece = Parcel[(Shape, NDArray)]
  private val PieceSize = 1L << 19

  def apply(partitions: RDD[Arrays]): RDD[Arrays] =
    partitions
      .mapPartitionsWithIndex((index, one) => one.flatMap(split(index, _)))
      .persist(StorageLevel.DISK_ONLY)
      .mapPartitions(pieces => Iterator(() => rejoin(pieces)))

  private def split(index: Int, arrays: Arrays): Iterator[Piece] = {
    val shard = Shards.supervised(scoped {
      val all = arrays()
      RddSource.describe(index, all).map(_ => NDArray.concat(all))
    })
    def free() = shard.foreach(_.close())
    TaskContext.get().addTaskCompletionListener[Unit](_ => free())
    shard.iterator.flatMap(piecesOf) ++ { free(); Iterator.empty }
  }

  private def piecesOf(shard: NDArray): Iterator[Piece] =
    Iterator.iterate(0L)(_ + PieceSize).takeWhile(_ < shard.size.max(1)).map { start =>
      Shards.inTask(new Parcel((shard.shape, shard.ravel()(Slice.of(start, start + PieceSize)))))
    }

  private def rejoin(pieces: Iterator[Piece]): Seq[NDArray] = scoped {
    val (shapes, runs) = pieces.map(_.open()).toVector.unzip
    shapes.take(1).map(NDArray.concat(runs).reshape(_))
  }
}
