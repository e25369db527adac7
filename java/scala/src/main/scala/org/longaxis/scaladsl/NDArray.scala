package org.longaxis.scaladsl

import java.util.Objects.requireNonNull

import scala.language.implicitConversions

import org.longaxis.{DType, Device, NDArray => JavaArray, Shape}

/** An n-dimensional array outside the heap. It is freed by `close`, by `Using`, by the `scoped`
  * block that made it, or at the latest by the garbage collector.
  *
  * @param asJava the same array, with the calls for buffers, addresses and DLPack
  */
@SerialVersionUID(1)
final class NDArray private (val asJava: JavaArray)
    extends Operators
    with AutoCloseable
    with Serializable {
  def shape: Shape = asJava.shape
  def rank: Int = asJava.rank
  def size: Long = asJava.size
  def dtype: DType = asJava.dtype
  def device: Device = asJava.device
  def isReadOnly: Boolean = asJava.isReadOnly
  def isTracked: Boolean = asJava.isTracked

  /** Views a part, as in `x(::, 0L until n by 2)`. A position on every axis gives one element,
    * for `toLong` and its like.
    */
  def apply(index: Subscript*): NDArray = slice(index)

  /** Copies the elements where a bool array is true, or the rows that an integer array names. */
  def apply(picks: NDArray): NDArray =
    if (picks.dtype == DType.BOOL) maskSelect(picks) else take(picks, axis = 0)

  /** Copies the elements that integer arrays name together, one for each leading axis. */
  def apply(i: NDArray, j: NDArray, more: NDArray*): NDArray = indexSelect(i +: j +: more)

  // One for each `update`, since Scala 3 expands `x(i) += 1` only if `apply` has a fixed arity.
  def apply(i: Subscript): NDArray = slice(Seq(i))
  def apply(i: Subscript, j: Subscript): NDArray = slice(Seq(i, j))
  def apply(i: Subscript, j: Subscript, k: Subscript): NDArray = slice(Seq(i, j, k))
  def apply(i: Subscript, j: Subscript, k: Subscript, l: Subscript): NDArray =
    slice(Seq(i, j, k, l))
  def apply(i: NDArray, j: NDArray): NDArray = indexSelect(Seq(i, j))
  def apply(i: NDArray, j: NDArray, k: NDArray): NDArray = indexSelect(Seq(i, j, k))

  /** Writes into a part, as in `x(0) = 1`. For more than four subscripts there is `assign`. */
  def update(i: Subscript, values: Operand): Unit = assign(Seq(i), values)
  def update(i: Subscript, j: Subscript, values: Operand): Unit = assign(Seq(i, j), values)
  def update(i: Subscript, j: Subscript, k: Subscript, values: Operand): Unit =
    assign(Seq(i, j, k), values)
  def update(i: Subscript, j: Subscript, k: Subscript, l: Subscript, values: Operand): Unit =
    assign(Seq(i, j, k, l), values)

  /** Writes where a bool array is true, as in `x(x < 0) = 0`, or into the rows that it names. */
  def update(picks: NDArray, values: Operand): Unit =
    if (picks.dtype == DType.BOOL) maskAssign(picks, values) else indexAssign(Seq(picks), values)

  /** Writes where integer arrays point. For more than three there is `indexAssign`. */
  def update(i: NDArray, j: NDArray, values: Operand): Unit = indexAssign(Seq(i, j), values)
  def update(i: NDArray, j: NDArray, k: NDArray, values: Operand): Unit =
    indexAssign(Seq(i, j, k), values)

  /** The element of an array with no axes. This and the next three are exact, or throw. */
  def toLong: Long = asJava.getLong()
  def toDouble: Double = asJava.getDouble()
  def toBigInt: BigInt = BigInt(asJava.getBigInteger())
  def toBoolean: Boolean = asJava.getBoolean()

  /** The elements in row-major order, if an `Array[A]` holds them all exactly. An `Array[Byte]`
    * carries the bits of uint8.
    */
  def toArray[A](implicit element: Element[A]): Array[A] = element.all(asJava)

  /** The same, `length` at a time, for an array of any size. */
  def chunks[A](length: Int)(implicit element: Element[A]): Iterator[Array[A]] = {
    require(length > 0, s"length is $length, but must be positive")
    val total = size
    Iterator.iterate(0L)(_ + length).takeWhile(_ < total).map { offset =>
      val chunk = element.tag.newArray(math.min(total - offset, length.toLong).toInt)
      read(offset, chunk)
      chunk
    }
  }

  /** Fills `into` with the elements from a row-major position on. */
  def read[A](offset: Long, into: Array[A])(implicit element: Element[A]): Unit =
    element.read(asJava, offset, into)

  /** Copies in values of this array's dtype, from a row-major position on. */
  def write[A](offset: Long, from: Array[A])(implicit element: Element[A]): Unit =
    element.write(asJava, offset, from)

  /** Lets this array outlive the innermost scope. */
  def keep(): this.type = {
    asJava.keep(): Unit
    this
  }

  def isClosed: Boolean = asJava.isClosed
  override def close(): Unit = asJava.close()
  override def toString: String = asJava.toString
}

object NDArray extends Functions {

  /** A one-dimensional array of some values. */
  def apply[A](values: A*)(implicit element: Element[A]): NDArray = of(values.toArray(element.tag))

  // The next two have a second type parameter so that `NDArray[Byte](1, 2)` has one candidate.
  // Among several, Scala would not narrow the literals.

  /** An array with a copy of some values, and an axis for each level of `Array` or `Seq`.
    *
    * @throws IllegalArgumentException if the rows of one level differ in length
    */
  def apply[A, E](values: Array[A])(implicit nested: Nested[A, E]): NDArray = nested.copyIn(values)

  /** The same, from a `Seq`. */
  def apply[A, E](values: collection.Seq[A])(implicit nested: Nested[A, E]): NDArray =
    nested.copyIn(values)

  /** A one-dimensional array with a copy of some values. */
  def of[A: Element](values: Array[A]): NDArray = of(values, Shape.of(values.length.toLong))

  /** An array with a copy of some values, which are in row-major order. */
  def of[A](values: Array[A], shape: Shape)(implicit element: Element[A]): NDArray =
    fromJava(element.of(values, shape))

  /** The same array: closing either closes both. */
  def fromJava(array: JavaArray): NDArray = new NDArray(requireNonNull(array, "array"))

  /** Gives `+=` and its like to a stable identifier, such as a `val` or a parameter, and to nothing
    * else. As members they would take over from the language's own expansion: on a `var` they would
    * overwrite the array that it began as, and in `x(mask) += 1` they would change only a copy.
    */
  implicit def compoundOperators[A <: NDArray with Singleton: ValueOf](
      array: A
  ): CompoundOperators = new CompoundOperators(array) {}
}
