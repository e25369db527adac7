package org.longaxis.spark

import org.apache.spark.SparkContext

/** Asks a file system about each of some items: on the driver for a few, and in a job for many. */
private object Survey {
  private val ItemsInTask = 16

  def apply[A, B](context: SparkContext, items: Vector[A])(look: A => B): Vector[B] =
    if (items.length <= ItemsInTask) items.map(look)
    else {
      val batches = Shards.spread(context, items.grouped(ItemsInTask).toVector)
      Shards.collect(batches.map(batch => Shards.inTask(batch.map(look)))).flatten
    }
}
