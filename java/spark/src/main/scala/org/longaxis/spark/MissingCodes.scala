package org.longaxis.spark

import scala.jdk.OptionConverters._

import org.longaxis.MissingCode
import org.longaxis.scaladsl._

/** Carries the missing-value codes of arrays whose elements travel bare. */
private object MissingCodes {
  def of(array: NDArray): Option[MissingCode] = MissingCode.of(array.asJava).toScala

  /** As with `concat`, the whole has a code only if its parts agree on it. */
  def restore(whole: NDArray, ofParts: Set[Option[MissingCode]]): NDArray = ofParts.toSeq match {
    case Seq(Some(code)) => NDArray.fromJava(code.on(whole.asJava))
    case _               => whole
  }
}
