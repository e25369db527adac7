package org.longaxis.scaladsl

import scala.collection.immutable.NumericRange
import scala.language.implicitConversions

import org.longaxis.{Shape, Slice}

/** A parameter that takes values of several types, each through a conversion in its companion. */
sealed abstract class Argument(private[scaladsl] val value: Any) extends Serializable {

  /** The value without any `Option` around it, or `None` if it is left out. */
  private[longaxis] def content: Option[Any] = value match {
    case option: Option[_] => option
    case other             => Some(other)
  }
}

/** An `A`, an `Option` of one, or `None`. */
final class Maybe[A] private (value: Any) extends Argument(value)

object Maybe {
  implicit def fromValue[A](value: A): Maybe[A] = new Maybe(value)
  implicit def fromOption[A](value: Option[A]): Maybe[A] = new Maybe(value)
  implicit def fromInt(value: Int): Maybe[Long] = new Maybe(value)
  implicit def fromSomeInt(value: Some[Int]): Maybe[Long] = new Maybe(value)
}

/** The conversions from numbers. `None` stands for an argument that is left out. */
sealed abstract class FromNumbers[A](make: Any => A) {
  implicit def fromBoolean(value: Boolean): A = make(value)
  implicit def fromInt(value: Int): A = make(value)
  implicit def fromLong(value: Long): A = make(value)
  implicit def fromDouble(value: Double): A = make(value)
  implicit def fromBigInt(value: BigInt): A = make(value)
  implicit def fromBigInteger(value: java.math.BigInteger): A = make(value)
  implicit def fromIntOption(value: Option[Int]): A = make(value)
  implicit def fromLongOption(value: Option[Long]): A = make(value)
  implicit def fromDoubleOption(value: Option[Double]): A = make(value)
  implicit def fromNone(none: None.type): A = make(none)
}

/** A number or a `Boolean`. A `BigInt` reaches the upper half of uint64. */
final class Scalar private[scaladsl] (value: Any) extends Argument(value)

object Scalar extends FromNumbers(new Scalar(_))

/** An array, a number or a `Boolean`. */
final class Operand private[scaladsl] (value: Any) extends Argument(value)

object Operand extends FromNumbers(new Operand(_)) {
  implicit def fromArray(array: NDArray): Operand = new Operand(array)
}

/** The conversions from one integer or several. */
sealed abstract class FromIntegers[A](make: Any => A) {
  implicit def fromInt(value: Int): A = make(value)
  implicit def fromLong(value: Long): A = make(value)
  implicit def fromInts(values: Seq[Int]): A = make(values.map(_.toLong).toArray)
  implicit def fromLongs(values: Seq[Long]): A = make(values.toArray)
  implicit def fromLongArray(values: Array[Long]): A = make(values)
  implicit def fromIntOption(value: Option[Int]): A = make(value)
  implicit def fromLongOption(value: Option[Long]): A = make(value)
  implicit def fromNone(none: None.type): A = make(none)
}

/** One axis, a `Seq` of them, or `None`. */
final class Axes private[scaladsl] (value: Any) extends Argument(value)

object Axes extends FromIntegers(new Axes(_))

/** One count, a `Seq` of them, or `None`. */
final class Counts private[scaladsl] (value: Any) extends Argument(value)

object Counts extends FromIntegers(new Counts(_))

/** A `Shape`, a `Seq` of extents, or the extent of a single axis. */
final class Extents private[scaladsl] (value: Any) extends Argument(value)

object Extents extends FromIntegers(new Extents(_)) {
  implicit def fromShape(shape: Shape): Extents = new Extents(shape)
}

/** The conversions from ranges. `::` is a whole axis, and a negative position counts from the end.
  * An empty range, such as `0 to -1`, picks nothing; a `Slice` has NumPy's rules instead.
  */
sealed abstract class FromRanges[A](make: Slice => A) {
  implicit def fromSlice(slice: Slice): A = make(slice)
  implicit def fromWholeAxis(all: ::.type): A = make(Slice.ALL)

  implicit def fromRange(range: Range): A =
    make(slice(range.start.toLong, range.end.toLong, range.step.toLong, range.isInclusive))

  // Only the bounds are read: the length of such a range must fit an Int.
  implicit def fromLongRange(range: NumericRange[Long]): A =
    make(slice(range.start, range.end, range.step, range.isInclusive))

  private def slice(start: Long, end: Long, step: Long, inclusive: Boolean): Slice = {
    val open = Slice.from(start).withStep(step)
    def reaches(position: Long) =
      if (position == end) inclusive else (position < end) == (step > 0)
    // Going up through negative positions, or down through the others, leads off the axis.
    val nearsZero = (start < 0) == (step > 0)
    val edge = if (step > 0) -1L else 0L
    val pastEdge = if (step < 0 && start % step == 0) step else Math.floorMod(start, step)
    val saturated = inclusive && end == (if (step > 0) Long.MaxValue else Long.MinValue)
    if (!reaches(start)) Slice.of(0, 0)
    else if (nearsZero && reaches(pastEdge))
      throw new IllegalArgumentException(
        s"the range lists both $start and $pastEdge, which count from opposite ends; " +
          "for NumPy's start:stop, write Slice.of(start, stop)"
      )
    else if (saturated || nearsZero && reaches(edge)) open
    else open.withStop(if (inclusive) end + step.sign else end)
  }
}

/** A position, a range, or an array of positions. */
final class Positions private[scaladsl] (value: Any) extends Argument(value)

object Positions extends FromRanges(new Positions(_)) {
  implicit def fromInt(position: Int): Positions = new Positions(position)
  implicit def fromLong(position: Long): Positions = new Positions(position)
  implicit def fromArray(positions: NDArray): Positions = new Positions(positions)
}

/** What to pick from one axis: a position, a range, `::`, `NewAxis` or `Ellipsis`. */
final class Subscript private[scaladsl] (val asJava: org.longaxis.Subscript)

object Subscript extends FromRanges(new Subscript(_)) {

  /** Adds an axis of extent 1. */
  val NewAxis: Subscript = new Subscript(org.longaxis.Subscript.newAxis())

  /** Keeps the axes that the other subscripts leave over. */
  val Ellipsis: Subscript = new Subscript(org.longaxis.Subscript.ellipsis())

  implicit def fromInt(position: Int): Subscript = fromLong(position.toLong)
  implicit def fromLong(position: Long): Subscript =
    new Subscript(org.longaxis.Subscript.at(position))
}
