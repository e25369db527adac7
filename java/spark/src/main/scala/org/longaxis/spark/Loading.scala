package org.longaxis.spark

import java.nio.file.Path

import org.apache.spark.SparkContext

/** The sources of [[ShardedArray]] that are files. */
trait Loading {

  /** Maps a .npy file, or joins those of a folder along axis 0. Every executor must see them at the
    * same path, and a job fails if one has changed since. A folder from `save` keeps its shards,
    * unless `shardRows` is given.
    */
  def load(context: SparkContext, path: Path, shardRows: Long = 0): ShardedArray =
    ShardFiles.load(context, path, shardRows)
}
