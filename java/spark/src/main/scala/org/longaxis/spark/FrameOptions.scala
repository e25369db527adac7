package org.longaxis.spark

import scala.annotation.varargs

import org.apache.spark.sql.Dataset
import org.apache.spark.storage.StorageLevel

/** For Java, the optional arguments of `ShardedArray.fromDataFrame`. Each method gives a copy. */
final class FrameOptions private (values: FrameOptions.Values) {
  def this() = this(FrameOptions.Values())

  /** The one column to read. One of numbers gives a vector. */
  def column(name: String): FrameOptions = new FrameOptions(values.copy(columns = name))

  /** The columns to read into a matrix. */
  @varargs def columns(names: String*): FrameOptions =
    new FrameOptions(values.copy(columns = names))

  def id(name: String): FrameOptions = new FrameOptions(values.copy(id = Some(name)))
  def missing(value: Long): FrameOptions = new FrameOptions(values.copy(missing = Some(value)))
  def shardRows(count: Long): FrameOptions = new FrameOptions(values.copy(shardRows = count))
  def level(level: StorageLevel): FrameOptions = new FrameOptions(values.copy(level = level))

  private[spark] def read(frame: Dataset[_]): ShardedArray = {
    val FrameOptions.Values(columns, id, missing, shardRows, level) = values
    ShardedArray.fromDataFrame(frame, columns, id, missing, shardRows, level)
  }
}

private object FrameOptions {
  final case class Values(
      columns: Columns = Columns.All,
      id: Option[String] = None,
      missing: Option[Long] = None,
      shardRows: Long = 0,
      level: StorageLevel = StorageLevel.MEMORY_AND_DISK
  )
}
