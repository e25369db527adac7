package org.longaxis.spark

import java.nio.file.Path

import org.apache.spark.SparkContext

/** The sources of [[ShardedArray]] that are files. A job fails if one has changed since its load.
  *
  * A `Path` is on a file system that the driver and every executor mount at the same place. A
  * `String` is a URL of any scheme that the cluster's Hadoop has, or a path on `fs.defaultFS`, and
  * `file:` stands for a mounted one.
  */
trait Loading {

  /** A .npy file, or those of a folder joined along axis 0. A folder from `save` keeps its
    * shards, unless `shardRows` is given.
    */
  def load(context: SparkContext, path: Path, shardRows: Long = 0): ShardedArray = {
    ShardPaths.refuseUrl("load", path)
    ShardFiles.load(context, path, shardRows)
  }

  def load(context: SparkContext, path: String): ShardedArray = load(context, path, 0)

  def load(context: SparkContext, path: String, shardRows: Long): ShardedArray =
    HadoopFile(context, path) match {
      case Mounted(local) => load(context, local, shardRows)
      case remote         => HadoopSource.load(context, remote, shardRows)
    }
}
