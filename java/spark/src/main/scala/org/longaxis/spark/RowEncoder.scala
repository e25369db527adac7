package org.longaxis.spark

import java.nio.ByteBuffer

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters
import org.apache.spark.sql.catalyst.util.ArrayData
import org.longaxis.DType

/** Writes the first columns of a DataFrame's row, which Spark has cast to `dtype`, as an array's.
  *
  * @param missing what stands for null among integers
  */
private final class RowEncoder(
    columns: Array[FrameColumn],
    widths: Array[Int],
    dtype: DType,
    missing: Option[Long]
) extends Serializable {
  private val isFloat = dtype.isFloat
  private val hasCode = missing.nonEmpty
  private val code = missing.getOrElse(0L)

  /** `into` must hold zeros, which a sparse vector leaves in place. */
  def write(row: InternalRow, into: ByteBuffer): Unit = {
    var i = 0
    while (i < columns.length) {
      val column = columns(i)
      if (row.isNullAt(i)) for (_ <- 0 until widths(i)) putNull(column, into)
      else if (column.kind eq FrameColumn.Number) put(column, row, i, into)
      else putSeveral(column, row, i, into)
      i += 1
    }
  }

  private def putSeveral(column: FrameColumn, row: InternalRow, i: Int, into: ByteBuffer): Unit = {
    val length = column.lengthAt(row, i)
    refuseUnless(
      length == widths(i),
      s"column ${column.name} has $length numbers in one row, but ${widths(i)} in the first"
    )
    if (column.kind eq FrameColumn.Numbers) putAll(column, row.getArray(i), into)
    else {
      val vector = new StoredVector(row, i)
      if (!vector.isSparse) putAll(column, vector.values, into)
      else {
        val (start, indices) = (into.position, vector.indices)
        for (j <- 0 until indices.numElements())
          into.putDouble(start + 8 * indices.getInt(j), vector.values.getDouble(j))
        into.position(start + 8 * length): Unit
      }
    }
  }

  private def putAll(column: FrameColumn, from: ArrayData, into: ByteBuffer): Unit = {
    val count = from.numElements()
    if (isFloat && !hasNull(from, count)) {
      if (dtype == DType.FLOAT64) into.asDoubleBuffer.put(from.toDoubleArray()): Unit
      else into.asFloatBuffer.put(from.toFloatArray()): Unit
      into.position(into.position + count * dtype.itemBytes): Unit
    } else
      for (j <- 0 until count)
        if (from.isNullAt(j)) putNull(column, into) else put(column, from, j, into)
  }

  private def hasNull(values: ArrayData, count: Int): Boolean = {
    var j = 0
    while (j < count && !values.isNullAt(j)) j += 1
    j < count
  }

  private def put(column: FrameColumn, from: SpecializedGetters, at: Int, into: ByteBuffer): Unit =
    if (dtype == DType.FLOAT64) into.putDouble(from.getDouble(at)): Unit
    else if (isFloat) into.putFloat(from.getFloat(at)): Unit
    else {
      val value = dtype match {
        case DType.BOOL  => if (from.getBoolean(at)) 1L else 0L
        case DType.INT8  => from.getByte(at).toLong
        case DType.INT16 => from.getShort(at).toLong
        case DType.INT32 => from.getInt(at).toLong
        case _           => from.getLong(at)
      }
      if (hasCode && value == code)
        throw new IllegalArgumentException(
          s"column ${column.name} holds $code, so choose another value of missing for its nulls"
        )
      putInteger(value, into)
    }

  private def putNull(column: FrameColumn, into: ByteBuffer): Unit =
    if (dtype == DType.FLOAT64) into.putDouble(Double.NaN): Unit
    else if (isFloat) into.putFloat(Float.NaN): Unit
    else if (hasCode) putInteger(code, into)
    else
      throw new IllegalArgumentException(
        s"column ${column.name} has a null, which $dtype cannot hold; " +
          "pass missing, the integer that is to stand for it, or cast the column to double"
      )

  private def putInteger(value: Long, into: ByteBuffer): Unit = (dtype.itemBytes match {
    case 1 => into.put(value.toByte)
    case 2 => into.putShort(value.toShort)
    case 4 => into.putInt(value.toInt)
    case _ => into.putLong(value)
  }): Unit
}
