package org.longaxis.usage

import org.longaxis.spark.ShardedArray

object Counting {

  /** How far a counter of the executor moves in each shard's task, which makes two passes. */
  def inTasks(x: ShardedArray)(counter: () => Long): Seq[Long] = {
    val passes = x.toRDD((shard, _) => (shard.max() - shard.min()).toDouble)
    val moves = passes.mapPartitions { task =>
      val before = counter()
      task.foreach(_ => ())
      Iterator(counter() - before)
    }
    moves.collect().toSeq
  }

  /** Only the C API tells this. */
  def decodedChunks(): Long = {
    val count = Class.forName("org.longaxis.CApi").getMethod("lx_decoded_chunks")
    count.setAccessible(true)
    count.invoke(null).asInstanceOf[Long]
  }
}
