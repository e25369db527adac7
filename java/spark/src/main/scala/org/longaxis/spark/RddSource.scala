package org.longaxis.spark

import org.apache.spark.{NarrowDependency, Partition, TaskContext}
import org.apache.spark.rdd.RDD
import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Puts off each partition of `parent` until a task has a scope to own the arrays that it makes. */
private final class Deferred[A](parent: RDD[A]) extends RDD[() => Seq[A]](parent) {
  override protected def getPartitions: Array[Partition] = parent.partitions

  override def compute(partition: Partition, task: TaskContext): Iterator[() => Seq[A]] = {
    def items = parent.iterator(partition, task).toVector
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

/** Sharded arrays from RDDs, whose extents only a job can tell. */
private object RddSource {

  /** Each partition's arrays, joined along axis 0, are a shard. */
  def apply(partitions: RDD[() => Seq[NDArray]]): ShardedArray = {
    val found = partitions.mapPartitionsWithIndex((i, one) => Iterator(describe(i, one.next())))
    val parts = found.collect().toVector
    refuseUnless(parts.exists(_.nonEmpty), "there are no arrays, so their type is unknown")
    val rowType = Part.commonType(parts.flatten)
    // The join copies, so work in place cannot change what the RDD's owner keeps.
    val recipes = partitions.map[Recipe](arrays => () => NDArray.concat(rowType.noRows +: arrays()))
    new ShardedArray(Layout(rowType, parts.map(_.fold(0L)(_.rows))), recipes)
  }

  private def describe(index: Int, arrays: () => Seq[NDArray]): Option[Part] = Shards.inTask {
    val parts = arrays().map(Part.of(s"an array of shard $index", _))
    val rows = parts.map(_.rows).sum
    Option.when(parts.nonEmpty)(Part(s"shard $index", Part.commonType(parts), rows))
  }
}
