package org.longaxis.spark

import java.util.zip.CRC32C

import scala.reflect.ClassTag

import org.apache.spark.{NarrowDependency, Partition, TaskContext}
import org.apache.spark.rdd.{DeterministicLevel, RDD}
import org.apache.spark.storage.StorageLevel
import org.longaxis.scaladsl._
import org.longaxis.spark.RddSource.Arrays
import org.longaxis.spark.Shards.Recipe

/** Puts off each partition of `parent` until a task has a scope to own the arrays that it makes. */
private final class Deferred(parent: RDD[NDArray]) extends RDD[Arrays](parent) {
  private val streams = new RandomStreams

  /** Whether Spark promises the same order in every job, which it does not after a shuffle. */
  def isDeterminate: Boolean = getOutputDeterministicLevel == DeterministicLevel.DETERMINATE

  override protected def getPartitions: Array[Partition] = parent.partitions

  override def compute(partition: Partition, task: TaskContext): Iterator[Arrays] = {
    def items = streams.of(partition.index)(parent.iterator(partition, task).toVector)
    if (keepsObjects(parent)) {
      // Spark's cache will hand the same arrays to later tasks, so they must join no scope.
      val kept = Shards.supervised(items)
      Iterator(() => kept)
    } else Iterator(() => items)
  }

  private def keepsObjects(rdd: RDD[_]): Boolean =
    rdd.getStorageLevel.deserialized || rdd.dependencies.exists {
      case narrow: NarrowDependency[_] => keepsObjects(narrow.rdd)
      case _                           => false
    }
}

/** Sharded arrays from RDDs, whose extents only a job can tell. Each partition's arrays, joined
  * along axis 0, are a shard.
  */
private object RddSource {
  type Arrays = () => Seq[NDArray]

  /** A position that one job finds must mean the same element to the next. So shards that Spark may
    * reorder are stored, and every task checks its shard against what the first job saw.
    */
  def apply(arrays: RDD[NDArray]): ShardedArray = {
    val deferred = new Deferred(arrays)
    val partitions =
      if (deferred.isDeterminate) deferred
      else ShardCache.unpack(ShardCache.pack(deferred).persist(StorageLevel.DISK_ONLY))
    val (parts, checksums) = survey(partitions)((i, all) => (describe(i, all), checksum(all))).unzip
    val checked = partitions.zip(Shards.spread(arrays.context, checksums.zipWithIndex))
    joined(parts, checked.map { case (all, (sum, index)) => () => verified(all(), sum, index) })
  }

  /** For partitions that are known to be the same in every job. */
  def counted(partitions: RDD[Arrays]): ShardedArray =
    joined(survey(partitions)(describe), partitions)

  /** What the arrays of a shard make together, if there are any. */
  def describe(index: Int, arrays: Seq[NDArray]): Option[Part] = {
    val parts = arrays.map(Part.of(s"an array of shard $index", _))
    val rows = parts.map(_.rows).sum
    Option.when(parts.nonEmpty)(Part(s"shard $index", Part.commonType(parts), rows))
  }

  private def survey[A: ClassTag](partitions: RDD[Arrays])(look: (Int, Seq[NDArray]) => A) =
    Shards.collect(partitions.mapPartitionsWithIndex { (index, one) =>
      one.map(all => Shards.inTask(look(index, all())))
    })

  private def joined(parts: Vector[Option[Part]], partitions: RDD[Arrays]): ShardedArray = {
    refuseUnless(parts.exists(_.nonEmpty), "there are no arrays, so their type is unknown")
    val rowType = Part.commonType(parts.flatten)
    // The join copies, so work in place cannot change what the RDD's owner keeps.
    val recipes = partitions.map[Recipe](arrays => () => NDArray.concat(rowType.noRows +: arrays()))
    new ShardedArray(Layout(rowType, parts.map(_.fold(0L)(_.rows))), recipes)
  }

  private def verified(arrays: Seq[NDArray], expected: Long, index: Int): Seq[NDArray] =
    if (checksum(arrays) == expected) arrays
    else
      throw new IllegalStateException(
        s"partition $index of the RDD no longer has the elements that fromRDD found, in their " +
          "order; make the RDD the same in every job, as by sorting or checkpointing it"
      )

  /** Of the elements, in row-major order. */
  private def checksum(arrays: Seq[NDArray]): Long = {
    val crc = new CRC32C
    for (array <- arrays; piece <- Pieces.cut(array, 0, array.size)) crc.update(piece)
    crc.getValue
  }
}
