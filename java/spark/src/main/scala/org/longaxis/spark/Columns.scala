package org.longaxis.spark

import scala.language.implicitConversions

/** The name of one column, which holds whole rows of an array, or a `Seq` of the names of a
  * matrix's columns.
  */
final class Columns private (
    private[spark] val names: Seq[String],
    private[spark] val isLone: Boolean
)

object Columns {

  /** Every column of a DataFrame but its id. */
  val All: Columns = fromNames(Nil)

  implicit def fromName(name: String): Columns = new Columns(Seq(name), isLone = true)
  implicit def fromNames(names: Seq[String]): Columns = new Columns(names, isLone = false)
  implicit def fromArray(names: Array[String]): Columns = fromNames(names.toSeq)
}
