package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.apache.spark.storage.StorageLevel
import org.longaxis.spark.Pieces.Piece
import org.longaxis.spark.RddSource.Arrays
import org.longaxis.spark.Shards.Recipe

/** An array's shards, as they are computed or as Spark has kept them.
  *
  * @param packedSource what the recipes read from, if that can be persisted as it is
  */
private final class Persistence(
    layout: Layout,
    recipes: RDD[Recipe],
    packedSource: Option[RDD[Piece]]
) {
  private val computed = Shards.of(layout, recipes)

  private lazy val packed = packedSource.getOrElse {
    ShardCache.pack(computed.map[Arrays](shard => () => Seq(shard.compute())))
  }
  private lazy val unpacked =
    Shards.of(layout, ShardCache.unpack(packed).map[Recipe](one => () => one().head))

  def shards: RDD[Shard] = synchronized {
    if (packedSource.nonEmpty || packed.getStorageLevel == StorageLevel.NONE) computed else unpacked
  }

  def persist(level: StorageLevel): Unit = synchronized {
    if (packed.getStorageLevel != level) {
      if (packed.getStorageLevel != StorageLevel.NONE) packed.unpersist(): Unit
      if (level != StorageLevel.NONE) packed.persist(level): Unit
    }
  }
}
