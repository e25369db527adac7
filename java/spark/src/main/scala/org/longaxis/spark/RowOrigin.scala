package org.longaxis.spark

import java.util.UUID

import org.apache.spark.sql.{Dataset, Row}
import org.apache.spark.sql.types.StructField

/** An id for each row. It is held as a row of bytes in Spark's own encoding, filled up with zeros,
  * so that ids of any type are sliced and moved as arrays are.
  */
private final case class RowIds(field: StructField, encoded: ShardedArray)

/** The DataFrame that an array's rows came from.
  *
  * @param reading tells one call of `fromDataFrame` from another
  * @param isOrdered whether every reading of the frame finds its rows in the same order
  */
private final case class RowOrigin(
    frame: Dataset[Row],
    reading: UUID,
    isOrdered: Boolean,
    ids: Option[RowIds]
) {
  def idBytes: Long = ids.fold(0L)(_.encoded.shape.get(1))

  def hasOrderOf(other: RowOrigin): Boolean =
    isOrdered && other.isOrdered && frame.sameSemantics(other.frame)

  def mapIds(move: ShardedArray => ShardedArray): RowOrigin =
    copy(ids = ids.map(ids => ids.copy(encoded = move(ids.encoded))))
}
