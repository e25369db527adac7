package org.longaxis.scaladsl

import java.util.Objects.requireNonNull

import scala.annotation.{implicitNotFound, unused}
import scala.collection.immutable.ArraySeq

import org.longaxis.Shape

/** Evidence that an `A` is an element of type `E`, or any depth of `Array` or `Seq` around one. */
@implicitNotFound("${A} is not a primitive number or a Boolean, nor an Array or a Seq of them")
final class Nested[A, E] private (private val element: Element[E], private val depth: Int) {
  import Nested.{checkRows, firstLengths, lines}

  /** Takes an `Array[A]` or a `Seq[A]`. It goes line by line, so the total may pass 2^31. */
  private[scaladsl] def copyIn(values: Any): NDArray = {
    val extents = firstLengths(values, depth + 1)
    checkRows(values, extents, Nil)
    scoped {
      val array = NDArray.empty(Shape.of(extents.map(_.toLong): _*), dtype = element.dtype)
      var offset = 0L
      for (line <- lines(values, depth)) {
        array.write(offset, elementsOf(line))(element)
        offset += extents.last
      }
      array
    }
  }

  private def elementsOf(line: Any): Array[E] = line match {
    case items: collection.Seq[E @unchecked] => items.toArray(element.tag)
    case items                               => items.asInstanceOf[Array[E]]
  }
}

object Nested {
  implicit def element[E](implicit element: Element[E]): Nested[E, E] = new Nested(element, 0)

  implicit def array[A, E](implicit item: Nested[A, E]): Nested[Array[A], E] =
    new Nested(item.element, item.depth + 1)

  implicit def seq[S, A, E](implicit
      @unused isSeq: S <:< collection.Seq[A],
      item: Nested[A, E]
  ): Nested[S, E] = new Nested(item.element, item.depth + 1)

  private def itemsOf(row: Any): collection.Seq[Any] = row match {
    case items: collection.Seq[_] => items
    case items => ArraySeq.unsafeWrapArray(requireNonNull(items, "a row").asInstanceOf[Array[_]])
  }

  private def firstLengths(row: Any, rank: Int): List[Int] =
    if (rank == 0) Nil
    else itemsOf(row).length :: firstLengths(itemsOf(row).headOption.getOrElse(Nil), rank - 1)

  /** `position` is that of `row`, innermost first. */
  private def checkRows(row: Any, extents: List[Int], position: List[Int]): Unit = {
    def name(indices: List[Int]) = indices.reverse.mkString("values(", ")(", ")")
    val items = itemsOf(row)
    if (items.length != extents.head)
      throw new IllegalArgumentException(
        s"row ${name(position)} has length ${items.length}, " +
          s"but ${name(position.map(_ => 0))} has length ${extents.head}"
      )
    if (extents.tail.nonEmpty)
      for ((item, i) <- items.iterator.zipWithIndex) checkRows(item, extents.tail, i :: position)
  }

  /** The innermost rows, in row-major order. */
  private def lines(row: Any, depth: Int): Iterator[Any] =
    if (depth == 0) Iterator.single(row) else itemsOf(row).iterator.flatMap(lines(_, depth - 1))
}
