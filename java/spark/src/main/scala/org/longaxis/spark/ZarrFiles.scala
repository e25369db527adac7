package org.longaxis.spark

import java.nio.ByteBuffer
import java.nio.file.{Files, NoSuchFileException, Path}
import java.nio.file.attribute.BasicFileAttributes
import java.security.MessageDigest

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.core.json.JsonReadFeature
import com.fasterxml.jackson.databind.JsonNode
import com.fasterxml.jackson.databind.json.JsonMapper

/** The files of a Zarr array that is split along `axis`. A write to one chunk changes no other
  * file, so each task has to look at its own.
  *
  * @param fileShape the elements in a file, which is a chunk or one of Zarr's own shards
  * @param prefix what stands in a file's key before its position
  */
private final class ZarrFiles(
    folder: String,
    shape: Vector[Long],
    fileShape: Vector[Long],
    prefix: String,
    separator: String,
    axis: Int
) extends Serializable {

  def metadata: Vector[Path] =
    (FileFormat.ZarrMetadata :+ ".zattrs").map(Path.of(folder, _)).filter(Files.exists(_))

  /** Of the sizes and the times of the files that hold some rows, and of which are absent. */
  def digest(span: Span): Long = {
    val digest = MessageDigest.getInstance("SHA-256")
    for (key <- keysOf(span)) digest.update(s"${versionOf(Path.of(folder, key))}\n".getBytes)
    ByteBuffer.wrap(digest.digest).getLong
  }

  private def keysOf(span: Span): Iterator[String] =
    shape.indices.foldLeft(Iterator(prefix)) { (keys, i) =>
      val (from, until) = if (i == axis) (span.offset, span.offset + span.rows) else (0L, shape(i))
      def positions =
        Iterator.iterate(from / fileShape(i))(_ + 1).takeWhile(_ * fileShape(i) < until)
      keys.flatMap(key => positions.map(at => if (i == 0) s"$key$at" else s"$key$separator$at"))
    }

  private def versionOf(file: Path): String =
    try {
      val facts = Files.readAttributes(file, classOf[BasicFileAttributes])
      s"${facts.size} ${facts.lastModifiedTime}"
    } catch { case _: NoSuchFileException => "absent" }
}

private object ZarrFiles {

  /** For an array that the library has opened, and so has found its metadata to be sound. */
  def apply(root: Path, member: String, axis: Int): ZarrFiles = {
    val folder = if (Files.isDirectory(root.resolve(member))) root.resolve(member) else root
    // Python writes a bare NaN into attributes.
    val json = JsonMapper.builder.enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build
    val isVersion3 = Files.exists(folder.resolve("zarr.json"))
    val fields = json.readTree(folder.resolve(if (isVersion3) "zarr.json" else ".zarray").toFile)

    val encoding = fields.path("chunk_key_encoding")
    val hasPrefix = isVersion3 && !Seq(encoding, encoding.path("name")).exists(_.asText == "v2")
    val stated =
      if (isVersion3) encoding.at("/configuration/separator") else fields.at("/dimension_separator")
    val separator = if (stated.isTextual) stated.asText else if (hasPrefix) "/" else "."

    def extents(list: JsonNode) = list.asScala.map(_.asLong).toVector
    val prefix = if (hasPrefix) s"c$separator" else ""
    val shape = extents(fields.path("shape"))
    val grid = fields.at(if (isVersion3) "/chunk_grid/configuration/chunk_shape" else "/chunks")
    new ZarrFiles(folder.toString, shape, extents(grid).map(_.max(1)), prefix, separator, axis)
  }
}
