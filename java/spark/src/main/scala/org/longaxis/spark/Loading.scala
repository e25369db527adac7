package org.longaxis.spark

import java.nio.file.Path

import org.apache.spark.SparkContext

/** The sources of [[ShardedArray]] that are files. A job fails if one has changed since its load.
  *
  * A `Path` is on a file system that the driver and every executor mount at the same place. A
  * `String` is a URL of any scheme that the cluster's Hadoop has, or a path on `fs.defaultFS`, and
  * `file:` stands for a mounted one.
  *
  * Zarr, HDF5, NetCDF and PLINK files must be mounted. Their shards are whole chunks along axis 0,
  * unless `shardRows` is less than a chunk's.
  */
trait Loading {

  /** A .npy file, those of a folder joined along axis 0, or the only array of a Zarr, HDF5, NetCDF
    * or PLINK file. A folder from `save` keeps its shards, unless `shardRows` is given.
    */
  def load(context: SparkContext, path: Path, shardRows: Long = 0): ShardedArray = {
    ShardPaths.refuseUrl("load", path)
    if (FileFormat.of(path).isChunked) StoredSource.load(context, path, None, false, shardRows)
    else ShardFiles.load(context, path, shardRows)
  }

  def load(context: SparkContext, path: String): ShardedArray = load(context, path, 0)

  def load(context: SparkContext, path: String, shardRows: Long): ShardedArray =
    HadoopFile(context, path) match {
      case Mounted(local) => load(context, local, shardRows)
      case remote         => HadoopSource.load(context, remote, shardRows)
    }

  /** One array of a file that holds several, such as `obs/counts`. */
  def loadMember(
      context: SparkContext,
      path: String,
      member: String,
      shardRows: Long = 0
  ): ShardedArray =
    StoredSource.load(context, mounted(context, path), Some(member), false, shardRows)

  /** A mounted file's array with its axes reversed, for chunks that are long columns. Of a .bed it
    * has a row for each variant. A file with only one array needs no `member`.
    */
  def loadTransposed(
      context: SparkContext,
      path: String,
      member: String = "",
      shardRows: Long = 0
  ): ShardedArray = {
    val name = Option.when(member.nonEmpty)(member)
    StoredSource.load(context, mounted(context, path), name, true, shardRows)
  }

  private def mounted(context: SparkContext, path: String): Path = HadoopFile(context, path) match {
    case Mounted(local) => local
    case remote         => ShardPaths.refuseUnmounted(remote, "is not mounted")
  }
}
