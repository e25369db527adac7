package org.longaxis.spark

import java.util.UUID

import org.apache.spark.sql.types.StructField

/** An id for each row. It is held as a row of bytes in Spark's own encoding, filled up with zeros,
  * so that ids of any type are sliced and moved as arrays are.
  */
private final case class RowIds(field: StructField, encoded: ShardedArray)

/** The DataFrame that an array's rows came from.
  *
  * @param reading tells one call of `fromDataFrame` from another
  * @param isOrdered whether another reading must find the rows in the same order
  */
private final case class RowOrigin(reading: UUID, isOrdered: Boolean, ids: Option[RowIds]) {
  def mapIds(move: ShardedArray => ShardedArray): RowOrigin =
    copy(ids = ids.map(ids => ids.copy(encoded = move(ids.encoded))))
}
