package org.longaxis.spark

import java.nio.file.Path

/** How a [[ShardedArray]] goes into files. */
trait Saving { this: ShardedArray =>

  /** Writes a new folder of .npy shards, which appears only when it is complete. A URL is refused,
    * and so is a name that says another format, such as `scores.parquet`.
    */
  def save(folder: Path): Unit = ShardFiles.save(this, folder)
}
