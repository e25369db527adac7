package org.longaxis.scaladsl

import org.longaxis.{DType, ReadOptions => JavaOptions}

/** How a file is read, as `org.longaxis.ReadOptions` describes it. All but `followExternal` are for
  * tables of text, where what is not given is detected, and all columns are read if none is listed.
  */
final case class ReadOptions(
    followExternal: Boolean = false,
    dtype: Option[DType] = None,
    separator: Option[Char] = None,
    decimal: Option[Char] = None,
    header: Option[Boolean] = None,
    rowNames: Option[Boolean] = None,
    skipLines: Option[Long] = None,
    columns: Seq[Long] = Nil,
    namedColumns: Seq[String] = Nil,
    missingWords: Seq[String] = Nil
) {
  private[scaladsl] def asJava: JavaOptions = {
    val options = new JavaOptions().followExternal(followExternal)
    dtype.foreach(options.dtype)
    separator.foreach(options.separator)
    decimal.foreach(options.decimal)
    header.foreach(options.header)
    rowNames.foreach(options.rowNames)
    skipLines.foreach(options.skipLines)
    if (columns.nonEmpty) options.columns(columns: _*): Unit
    if (namedColumns.nonEmpty) options.namedColumns(namedColumns: _*): Unit
    if (missingWords.nonEmpty) options.missingWords(missingWords: _*): Unit
    options
  }
}
