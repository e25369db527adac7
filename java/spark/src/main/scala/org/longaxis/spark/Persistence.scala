package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.apache.spark.storage.StorageLevel
import org.longaxis.spark.Pieces.Piece
import org.longaxis.spark.RddSource.Arrays
import org.longaxis.spark.Shards.Recipe

/** An array's shards and ids, as they are computed or as Spark has kept them.
  *
  * @param packedSource what both are read from, if that can be persisted as it is
  */
private final class Persistence(
    layout: Layout,
    recipes: RDD[Recipe],
    computedOrigin: Option[RowOrigin],
    packedSource: Option[RDD[Piece]]
) {
  private val computed = Shards.of(layout, recipes)
  private var kept = Option.empty[Kept]

  def shards: RDD[Shard] = synchronized(kept.fold(computed)(_.shards))
  def origin: Option[RowOrigin] = synchronized(kept.fold(computedOrigin)(_.origin))

  def persist(level: StorageLevel): Unit = synchronized {
    val before = packedSource.orElse(kept.map(_.packed))
    if (before.fold(StorageLevel.NONE)(_.getStorageLevel) != level) {
      before.foreach(_.unpersist())
      kept.flatMap(_.ids).foreach(_.unpersist())
      kept = None
      if (level != StorageLevel.NONE) {
        if (packedSource.isEmpty) kept = Some(new Kept(level))
        packedSource.foreach(_.persist(level))
      }
    }
  }

  private final class Kept(level: StorageLevel) {
    // The ids are copies of their own, which another array's unpersist leaves alone.
    val origin: Option[RowOrigin] = computedOrigin.map(_.mapIds(_.alias.persist(level)))
    val ids: Option[ShardedArray] = origin.flatMap(_.ids).map(_.encoded)

    val packed: RDD[Piece] = {
      // So the task that keeps a shard keeps its ids too.
      val withIds = ids.fold(computed)(ids => computed.zipPartitions(ids.shards)((one, _) => one))
      ShardCache.pack(withIds.map[Arrays](shard => () => Seq(shard.compute()))).persist(level)
    }

    val shards: RDD[Shard] =
      Shards.of(layout, ShardCache.unpack(packed).map[Recipe](one => () => one().head))
  }
}
