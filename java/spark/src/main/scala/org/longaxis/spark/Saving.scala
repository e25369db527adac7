package org.longaxis.spark

import java.nio.file.Path

/** How a [[ShardedArray]] goes into files. */
trait Saving { this: ShardedArray =>

  /** Writes a new folder of .npy shards on a mounted file system. It appears only when it is
    * complete. A name that says another format, such as `scores.parquet`, is refused.
    */
  def save(folder: Path): Unit = ShardFiles.save(this, folder)

  /** The same at a URL, or at a path on `fs.defaultFS`. On any scheme but `file:` nothing is
    * renamed, and the folder cannot be loaded until it is complete.
    */
  def save(folder: String): Unit = HadoopFile(context, folder) match {
    case Mounted(local) => save(local)
    case remote         => new HadoopSave(remote).run(this)
  }
}
