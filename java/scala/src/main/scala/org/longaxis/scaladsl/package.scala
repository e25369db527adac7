package org.longaxis

import java.util.{Collections, IdentityHashMap}

import scala.collection.View
import scala.collection.immutable.NumericRange
import scala.util.Using

/** The Scala API. `Shape`, `DType`, `Device` and the exceptions are those of `org.longaxis`.
  *
  * {{{
  * import org.longaxis.DType
  * import org.longaxis.scaladsl._
  *
  * val best = scoped {
  *   val x = NDArray.uniform(5000000000L, dtype = DType.FLOAT16)
  *   x(1L << 32 until x.size).topk(10).indices
  * }
  * }}}
  */
package object scaladsl {

  /** Runs `body`, and closes the arrays that it made, except those that it returns (alone, or in
    * tuples, case classes and strict collections) or calls `keep()` on.
    */
  def scoped[A](body: => A): A = Using.resource(Scope.open()) { scope =>
    val result = body
    val seen = Collections.newSetFromMap(new IdentityHashMap[Any, java.lang.Boolean])
    arraysIn(result, seen).foreach(array => scope.keep(array.asJava))
    result
  }

  /** Runs `body`, whose long calls tell `listener` their name and the fraction that is done. */
  def withProgress[A](listener: (String, Double) => Unit)(body: => A): A = {
    val work: java.util.function.Supplier[A] = () => body
    Progress.watch((name: String, fraction: Double) => listener(name, fraction), work)
  }

  /** Runs `body`, whose calls on this thread are not recorded for `grad`. */
  def noGrad[A](body: => A): A = {
    val work: java.util.function.Supplier[A] = () => body
    Gradients.noGrad(work)
  }

  implicit final class IntOperators(number: Int) extends NumberOperators(number)
  implicit final class LongOperators(number: Long) extends NumberOperators(number)
  implicit final class DoubleOperators(number: Double) extends NumberOperators(number)

  /** A result may refer to itself, so each part is entered once. */
  private def arraysIn(value: Any, seen: java.util.Set[Any]): Iterator[NDArray] = {
    def among(parts: => Iterator[Any]) =
      if (seen.add(value)) parts.flatMap(arraysIn(_, seen)) else Iterator.empty
    value match {
      case array: NDArray                => Iterator(array)
      case array: org.longaxis.NDArray   => Iterator(NDArray.fromJava(array))
      case _: LazyList[_] | _: View[_]   => Iterator.empty
      case _: Range | _: NumericRange[_] => Iterator.empty
      case items: Iterable[_]            => among(items.iterator)
      case items: Array[AnyRef]          => among(items.iterator)
      case product: Product              => among(product.productIterator)
      case _                             => Iterator.empty
    }
  }
}
