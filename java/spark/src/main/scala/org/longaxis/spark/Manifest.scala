package org.longaxis.spark

import java.nio.file.Path

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.core.JacksonException
import com.fasterxml.jackson.databind.{JsonNode, ObjectMapper}
import org.longaxis.DType

/** The record of a saved array's layout, by which a missing or foreign shard is noticed. */
private object Manifest {
  val FileName = "_shards.json"
  private val Version = 1

  def shardName(index: Int): String = "part-%06d.npy".formatLocal(java.util.Locale.ROOT, index)

  def write(folder: Path, layout: Layout): Unit = {
    val fields = Map[String, Any](
      "version" -> Version,
      "dtype" -> layout.rowType.dtype.toString,
      "row_shape" -> layout.rowType.extents.toArray,
      "rows" -> layout.rowsOfShards.toArray
    )
    new ObjectMapper().writeValue(folder.resolve(FileName).toFile, fields.asJava)
  }

  def read(folder: Path): Layout = {
    val path = folder.resolve(FileName)
    def refuse(fault: String) = throw new IllegalArgumentException(s"$path $fault")
    val fields =
      try new ObjectMapper().readTree(path.toFile)
      catch { case fault: JacksonException => refuse(s"is not JSON: ${fault.getOriginalMessage}") }

    def isCount(node: JsonNode) = node.isIntegralNumber && node.canConvertToLong && node.asLong >= 0
    def counts(name: String) = fields.path(name) match {
      case list if list.isArray && list.asScala.forall(isCount) =>
        list.asScala.map(_.asLong).toVector
      case _ => refuse(s"has no list of counts under '$name'")
    }
    val version = fields.path("version").asInt
    if (version != Version) refuse(s"has version $version, but this release reads $Version")
    val dtype = DType.values.find(_.toString == fields.path("dtype").asText)
    val rows = counts("rows")
    if (rows.isEmpty) refuse("lists no shards")
    Layout(RowType(dtype.getOrElse(refuse("names no dtype")), counts("row_shape")), rows)
  }
}
