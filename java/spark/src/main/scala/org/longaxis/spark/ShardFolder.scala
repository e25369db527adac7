package org.longaxis.spark

import scala.math.Ordering.Implicits.seqOrdering

/** Which files of a folder make an array, and how they are cut, on any file system. */
private object ShardFolder {

  /** For a folder that has no manifest. They are in the order of their rows. */
  def npyNames(folder: String, names: Vector[String]): Vector[String] = {
    refuseUnless(!HadoopSave.isUnfinished(names), s"$folder is a save that has not finished")
    val found = names.filter(isData)
    refuseUnless(found.nonEmpty, s"$folder holds no .npy files")
    found.map(name => (naturalKey(name), name)).sorted.map(_._2)
  }

  /** The type that the files share, and the rows of each that make its shards. */
  def split(
      files: Vector[Part],
      manifest: Option[Manifest],
      shardRows: Long
  ): (RowType, Vector[Vector[Span]]) = {
    manifest.foreach(_.check(files))
    val rowType = Part.commonType(files)
    val spans = files.map { file =>
      val cut = if (manifest.nonEmpty && shardRows == 0) file.rows else shardRows
      Layout.even(rowType, file.rows, cut).spans
    }
    (rowType, spans)
  }

  /** macOS leaves a hidden `._name.npy` beside each file that it copies. */
  private def isData(name: String): Boolean = name.matches("(?i)[^.].*\\.npy")

  /** Puts part-2 before part-10. */
  private def naturalKey(name: String): Seq[(String, BigInt)] = {
    val runs = "(\\D*)(\\d*)".r.findAllMatchIn(name.dropRight(".npy".length))
    runs.map(run => (run.group(1), BigInt("0" + run.group(2)))).toSeq
  }
}
