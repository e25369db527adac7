package org.longaxis.spark

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.util.ArrayData

/** An ML vector as a DataFrame holds it: a struct of its kind, length, indices and values. */
private final class StoredVector(row: InternalRow, ordinal: Int) {
  private val fields = row.getStruct(ordinal, 4)

  val isSparse: Boolean = fields.getByte(0) == 0
  val values: ArrayData = fields.getArray(3)
  def indices: ArrayData = fields.getArray(2)
  def length: Int = if (isSparse) fields.getInt(1) else values.numElements()
}

private object StoredVector {
  def dense(values: Array[Double]): InternalRow =
    InternalRow(1.toByte, null, null, ArrayData.toArrayData(values))
}
