package org.longaxis.spark

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.core.JacksonException
import com.fasterxml.jackson.databind.{JsonNode, ObjectMapper}
import org.longaxis.DType

/** The record of a saved array's layout, by which a missing or foreign shard is noticed. Version 2
  * lists the shards' files, and is written only if they do not have the names that 1 implies.
  */
private final case class Manifest(layout: Layout, files: Vector[String]) {

  def bytes: Array[Byte] = {
    val naming =
      if (this == Manifest.of(layout)) Map("version" -> 1)
      else Map[String, Any]("version" -> 2, "files" -> files.toArray)
    val fields = naming ++ Map[String, Any](
      "dtype" -> layout.rowType.dtype.toString,
      "row_shape" -> layout.rowType.extents.toArray,
      "rows" -> layout.rowsOfShards.toArray
    )
    new ObjectMapper().writeValueAsBytes(fields.asJava)
  }

  /** Throws unless the files hold what was saved. */
  def check(found: Seq[Part]): Unit =
    for ((part, rows) <- found.zip(layout.rowsOfShards))
      refuseUnless(
        part.rowType == layout.rowType && part.rows == rows,
        s"$part, but must be ${layout.rowType.describe(rows)}"
      )
}

private object Manifest {
  val FileName = "_shards.json"

  /** No part of it is empty, `..` or a scheme. */
  private val InnerPath = "(\\w[\\w.-]*/)?\\w[\\w.-]*".r

  def shardName(index: Int): String = "part-%06d.npy".formatLocal(java.util.Locale.ROOT, index)

  def of(layout: Layout): Manifest =
    Manifest(layout, layout.rowsOfShards.indices.map(shardName).toVector)

  def parse(path: String, bytes: Array[Byte]): Manifest = {
    def refuse(fault: String) = throw new IllegalArgumentException(s"$path $fault")
    if (bytes.isEmpty) refuse("is empty, as when a save has not finished")
    val fields =
      try new ObjectMapper().readTree(bytes)
      catch { case fault: JacksonException => refuse(s"is not JSON: ${fault.getOriginalMessage}") }

    def list(name: String, kind: String)(isItem: JsonNode => Boolean) = fields.path(name) match {
      case items if items.isArray && items.asScala.forall(isItem) => items.asScala.toVector
      case _ => refuse(s"has no list of $kind under '$name'")
    }
    def isCount(node: JsonNode) = node.isIntegralNumber && node.canConvertToLong && node.asLong >= 0
    def isInside(node: JsonNode) = node.isTextual && InnerPath.matches(node.asText)
    def counts(name: String) = list(name, "counts")(isCount).map(_.asLong)

    val version = fields.path("version").asInt
    if (version < 1 || version > 2) refuse(s"has version $version, but this release reads 1 and 2")
    val dtype = DType.values.find(_.toString == fields.path("dtype").asText)
    val rows = counts("rows")
    if (rows.isEmpty) refuse("lists no shards")
    val rowType = RowType(dtype.getOrElse(refuse("names no dtype")), counts("row_shape"))
    val layout = Layout(rowType, rows)
    if (version == 1) of(layout)
    else {
      val files = list("files", "names inside its folder")(isInside).map(_.asText)
      if (files.length != rows.length) refuse(s"has ${rows.length} shards, but not as many files")
      Manifest(layout, files)
    }
  }
}
