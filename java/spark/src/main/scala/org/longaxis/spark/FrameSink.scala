package org.longaxis.spark

import java.util.Locale

import org.apache.spark.ml.linalg.SQLDataTypes
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{DataFrame, Row, SQLContext, SparkSession}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.catalyst.util.ArrayData
import org.apache.spark.sql.sources.{BaseRelation, TableScan}
import org.apache.spark.sql.types._
import org.longaxis.{DType, Slice}
import org.longaxis.scaladsl._

/** DataFrames from sharded arrays, with a partition for each shard. */
private object FrameSink {

  /** The values of a DataFrame's columns, from the elements of a row. */
  private type Cells = Array[_] => Seq[Any]

  private val ElementsAtOnce = 8192L

  /** The rows are in Spark's own form. By way of Java's types, some dates and strings change. */
  private final class Relation(val sqlContext: SQLContext, val schema: StructType)(
      rows: RDD[InternalRow]
  ) extends BaseRelation
      with TableScan {
    override def needConversion: Boolean = false
    override def buildScan(): RDD[Row] = rows.asInstanceOf[RDD[Row]]
  }

  def apply(x: ShardedArray, spark: SparkSession, columns: Columns, vectors: Boolean): DataFrame = {
    refuseUnless(
      x.rank <= 2 && x.layout.rowType.size.isValidInt,
      s"toDataFrame: the shape is ${x.shape}, but must be a vector's, or a matrix's with under " +
        "2^31 columns; reshape its rows in map"
    )
    val (sqlType, cells) = formOf(x, columns, vectors)
    val ids = x.origin.flatMap(_.ids)
    val fields = ids.map(_.field).toSeq ++ columns.names.map(StructField(_, sqlType))
    for (field <- fields.diff(fields.distinctBy(_.name.toLowerCase(Locale.ROOT))))
      throw new IllegalArgumentException(s"toDataFrame: two columns would be named ${field.name}")

    val idType = ids.map(_.field.dataType)
    val shards = ids.fold(x.shards.map(Seq(_))) { ids =>
      x.shards.zip(ids.encoded.shards).map { case (shard, ids) => Seq(shard, ids) }
    }
    val rows = shards.flatMap { both =>
      Pieces.stream(both.map(_.compute().copy()))(rowsOf(_, idType, cells))
    }
    spark.baseRelationToDataFrame(new Relation(spark.sqlContext, StructType(fields))(rows))
  }

  private def formOf(x: ShardedArray, columns: Columns, vectors: Boolean): (DataType, Cells) = {
    val element = x.dtype match {
      case DType.UINT64 => DecimalType(20, 0)
      case other        => FrameColumn.SqlTypes(carrierOf(other))
    }
    if (vectors) {
      refuseUnless(columns.isLone, "toDataFrame: vectors go into one column, so give one name")
      (SQLDataTypes.VectorType, row => Seq(StoredVector.dense(toDoubles(row))))
    } else if (columns.isLone && x.rank == 2)
      (ArrayType(element), row => Seq(ArrayData.toArrayData(row)))
    else {
      refuseUnless(
        columns.names.length == x.layout.rowType.size,
        s"toDataFrame: there are ${columns.names.length} names, but the shape is ${x.shape}"
      )
      (element, _.toSeq)
    }
  }

  /** Spark has no unsigned integers and no narrow floats. */
  private def carrierOf(dtype: DType): DType = dtype match {
    case DType.UINT8                    => DType.INT16
    case DType.UINT16                   => DType.INT32
    case DType.UINT32 | DType.UINT64    => DType.INT64
    case DType.FLOAT16 | DType.BFLOAT16 => DType.FLOAT32
    case other                          => other
  }

  private def toDoubles(row: Array[_]): Array[Double] = row match {
    case doubles: Array[Double] => doubles
    case _ =>
      row.map {
        case null           => Double.NaN
        case truth: Boolean => if (truth) 1.0 else 0.0
        case whole: Decimal => whole.toDouble
        case number         => number.asInstanceOf[Number].doubleValue
      }
  }

  /** @param arrays a shard, and its ids if there are any */
  private def rowsOf(arrays: Seq[NDArray], idType: Option[DataType], cells: Cells) = {
    val shard = arrays.head
    val width = RowType.of("a shard", shard).size.toInt
    val step = (ElementsAtOnce / width.max(1)).max(1)
    Pieces.steps(0, shard.shape.get(0), step).flatMap { first =>
      Shards.inTask {
        val parts = arrays.map(_(Slice.of(first, first + step)))
        val elements = elementsOf(parts.head)
        val ids = idType.map(idsOf(parts.last, _))
        Vector.tabulate(parts.head.shape.get(0).toInt) { i =>
          InternalRow.fromSeq(ids.map(_(i)) ++: cells(elements.slice(i * width, (i + 1) * width)))
        }
      }
    }
  }

  private def idsOf(encoded: NDArray, sqlType: DataType): Vector[Any] = {
    val (bytes, length) = (encoded.toArray[Byte], encoded.shape.get(1).toInt)
    Vector.tabulate(bytes.length / length) { i =>
      val row = new UnsafeRow(1)
      row.pointTo(bytes.slice(i * length, (i + 1) * length), length)
      row.get(0, sqlType)
    }
  }

  /** With null for the missing-value code. */
  private def elementsOf(part: NDArray): Array[_] = {
    val carried = part.astype(carrierOf(part.dtype))
    val plain: Array[_] = carried.dtype match {
      case DType.BOOL    => carried.toArray[Boolean]
      case DType.INT8    => carried.toArray[Byte]
      case DType.INT16   => carried.toArray[Short]
      case DType.INT32   => carried.toArray[Int]
      case DType.INT64   => carried.toArray[Long]
      case DType.FLOAT32 => carried.toArray[Float]
      case _             => carried.toArray[Double]
    }
    val (code, isUnsigned) = (MissingCodes.of(part).map(_.value), part.dtype == DType.UINT64)
    if (code.isEmpty && !isUnsigned) plain
    else
      plain.map[Any] { element =>
        val bits = element.asInstanceOf[Number].longValue
        if (code.contains(bits)) null
        else if (isUnsigned) Decimal(BigDecimal(java.lang.Long.toUnsignedString(bits)), 20, 0)
        else element
      }
  }
}
