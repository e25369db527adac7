package org.longaxis.spark

import scala.annotation.varargs

import org.apache.spark.sql.Dataset

/** For Java, the optional arguments of [[ShardedArray.fromDataFrame]]. Each method gives a copy. */
final class FrameOptions private (
    chosen: Columns,
    idColumn: Option[String],
    code: Option[Long],
    rows: Long
) {
  def this() = this(Columns.All, None, None, 0)

  /** The one column to read. One of numbers gives a vector. */
  def column(name: String): FrameOptions = new FrameOptions(name, idColumn, code, rows)

  /** The columns to read into a matrix. */
  @varargs def columns(names: String*): FrameOptions = new FrameOptions(names, idColumn, code, rows)

  def id(name: String): FrameOptions = new FrameOptions(chosen, Some(name), code, rows)
  def missing(value: Long): FrameOptions = new FrameOptions(chosen, idColumn, Some(value), rows)
  def shardRows(count: Long): FrameOptions = new FrameOptions(chosen, idColumn, code, count)

  private[spark] def read(frame: Dataset[_]): ShardedArray =
    ShardedArray.fromDataFrame(frame, chosen, idColumn, code, rows)
}
