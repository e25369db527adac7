package org.longaxis.scaladsl

import java.util.Objects.requireNonNull

import scala.jdk.CollectionConverters._

import org.longaxis.Longaxis

/** Runs an operator by name. Every generated method ends here. */
private[scaladsl] object Call {
  def all(operator: String, arguments: Any*): IndexedSeq[NDArray] =
    run(operator, arguments).asScala.map(NDArray.fromJava).toIndexedSeq

  def one(operator: String, arguments: Any*): NDArray =
    NDArray.fromJava(run(operator, arguments).get(0))

  def unit(operator: String, arguments: Any*): Unit = run(operator, arguments): Unit

  private def run(operator: String, arguments: Seq[Any]) = {
    val values = new Array[AnyRef](arguments.length)
    for (i <- values.indices) values(i) = toJava(arguments(i))
    Longaxis.invoke(operator, values: _*)
  }

  private def toJava(value: Any): AnyRef = requireNonNull(value, "an argument") match {
    case array: NDArray     => array.asJava
    case argument: Argument => toJava(argument.value)
    case None               => null
    case Some(content)      => toJava(content)
    case integer: BigInt    => integer.bigInteger
    case items: Seq[_]      => items.map(toJava).asJava
    case other              => other.asInstanceOf[AnyRef]
  }
}
