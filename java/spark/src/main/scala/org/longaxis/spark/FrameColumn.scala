package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.Column
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.types._
import org.longaxis.DType

/** A column of a DataFrame that holds numbers: one in each row, or an array or vector of them. */
private final case class FrameColumn(name: String, kind: FrameColumn.Kind, dtype: DType) {
  import FrameColumn._

  def castTo(target: DType, column: Column): Column = kind match {
    case Number   => column.cast(SqlTypes(target))
    case Numbers  => column.cast(ArrayType(SqlTypes(target)))
    case MlVector => column
  }

  /** How many numbers it has in the first row where it is not null. */
  def widthIn(rows: RDD[InternalRow], ordinal: Int): Int =
    if (kind == Number) 1
    else {
      val widths = rows.filter(!_.isNullAt(ordinal)).map(lengthAt(_, ordinal)).take(1)
      refuseUnless(widths.nonEmpty, s"column $name has no value, so its length is unknown")
      widths.head
    }

  def lengthAt(row: InternalRow, ordinal: Int): Int = kind match {
    case Number   => 1
    case Numbers  => row.getArray(ordinal).numElements()
    case MlVector => new StoredVector(row, ordinal).length
  }
}

private object FrameColumn {
  sealed trait Kind extends Serializable
  case object Number extends Kind
  case object Numbers extends Kind
  case object MlVector extends Kind

  /** The dtypes that Spark has, each of which is wider than the one before. */
  private val Ladder = Seq(
    DType.BOOL -> BooleanType,
    DType.INT8 -> ByteType,
    DType.INT16 -> ShortType,
    DType.INT32 -> IntegerType,
    DType.INT64 -> LongType,
    DType.FLOAT32 -> FloatType,
    DType.FLOAT64 -> DoubleType
  )
  val SqlTypes: Map[DType, DataType] = Ladder.toMap

  private val VectorClasses =
    Set("org.apache.spark.ml.linalg.Vector", "org.apache.spark.mllib.linalg.Vector")

  def of(name: String, sqlType: DataType): FrameColumn = {
    def dtypeOf(element: DataType) = element match {
      case _: DecimalType => DType.FLOAT64
      case _ =>
        Ladder.collectFirst { case (dtype, `element`) => dtype }.getOrElse {
          throw new IllegalArgumentException(
            s"column $name is ${sqlType.simpleString}, but must hold numbers, " +
              "or arrays or ML vectors of them"
          )
        }
    }
    sqlType match {
      case udt: UserDefinedType[_] if VectorClasses(udt.userClass.getName) =>
        FrameColumn(name, MlVector, DType.FLOAT64)
      case ArrayType(element, _) => FrameColumn(name, Numbers, dtypeOf(element))
      case number                => FrameColumn(name, Number, dtypeOf(number))
    }
  }

  /** As in NumPy, float32 is too narrow for integers of 32 bits or more. */
  def commonDType(dtypes: Seq[DType]): DType = {
    val widest = dtypes.maxBy(Ladder.map(_._1).indexOf(_))
    val hasLongIntegers = dtypes.exists(dtype => !dtype.isFloat && dtype.itemBytes >= 4)
    if (widest.isFloat && hasLongIntegers) DType.FLOAT64 else widest
  }
}
