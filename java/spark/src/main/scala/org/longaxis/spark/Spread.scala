package org.longaxis.spark

import scala.reflect.ClassTag

import org.apache.spark.{Partition, SparkContext, TaskContext}
import org.apache.spark.rdd.RDD

/** A partition for each item, with the hosts where it is best worked on. Unlike those of
  * `parallelize`, the items travel as the task does, and never through Kryo.
  */
private final class Spread[A: ClassTag](
    context: SparkContext,
    @transient private val items: Seq[(A, Seq[String])]
) extends RDD[A](context, Nil) {

  override protected def getPartitions: Array[Partition] =
    items.iterator.zipWithIndex.map { case ((item, hosts), i) => new Slot(i, item, hosts) }.toArray

  override protected def getPreferredLocations(partition: Partition): Seq[String] =
    partition.asInstanceOf[Slot[A]].hosts

  override def compute(partition: Partition, task: TaskContext): Iterator[A] =
    Iterator(partition.asInstanceOf[Slot[A]].item)
}

private final class Slot[A](val index: Int, val item: A, val hosts: Seq[String]) extends Partition
