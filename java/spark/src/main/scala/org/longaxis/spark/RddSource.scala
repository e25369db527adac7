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
      val kept = items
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
    val found = partitions.mapPartitionsWithIndex { (index, one) =>
      Shards.inTask {
        val name = s"shard $index"
        one.next()().map(x => (index, (name, RowType.of(name, x), x.shape.get(0)))).iterator
      }
    }.collect().toSeq
    refuseUnless(found.nonEmpty, "there are no arrays, so the dtype and the shape are unknown")

    val rowType = Layout.joining(found.map(_._2)).rowType
    val rows = found.groupMapReduce(_._1)(_._2._3)(_ + _).withDefaultValue(0L)
    // The join copies, so work in place cannot change what the RDD's owner keeps.
    val recipes = partitions.map[Recipe](arrays => () => NDArray.concat(rowType.noRows +: arrays()))
    new ShardedArray(Layout(rowType, Vector.tabulate(partitions.getNumPartitions)(rows)), recipes)
  }
}
