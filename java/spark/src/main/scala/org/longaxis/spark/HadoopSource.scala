package org.longaxis.spark

import scala.collection.immutable.TreeMap
import scala.util.Using

import org.apache.spark.SparkContext
import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Sharded arrays from .npy files that are not mounted, of which each task fetches its own rows. */
private object HadoopSource {

  /** @param hosts those that hold each block, by its first byte */
  private final case class Facts(
      version: HadoopVersion,
      header: NpyHeader,
      hosts: TreeMap[Long, Seq[String]]
  ) {

    /** Those of its middle row. The rows of a column-major file lie in every block. */
    def hostsOf(span: Span): Seq[String] = {
      val middle = (span.offset + span.rows / 2) * header.part.rowType.bytes
      if (header.isColumnMajor) Nil
      else hosts.maxBefore(header.start + middle + 1).fold(Seq.empty[String])(_._2)
    }
  }

  private final case class Piece(
      file: HadoopFile,
      version: HadoopVersion,
      header: NpyHeader,
      span: Span
  ) {
    def fetch(): NDArray = {
      val status = version.check(file)
      try Using.resource(file.open(status))(NpyStreams.read(header, span, _))
      finally version.check(file): Unit
    }
  }

  def load(context: SparkContext, source: HadoopFile, shardRows: Long): ShardedArray = {
    val isFolder = source.status.isDirectory
    val manifest = if (isFolder) manifestIn(source) else None
    val files =
      if (!isFolder) Vector(source)
      else manifest.fold(npyNamesIn(source))(_.files).map(source / _)
    val facts = Survey(context, files)(inspect)
    val (rowType, spans) = ShardFolder.split(facts.map(_.header.part), manifest, shardRows)

    val pieces = for {
      (file, known, itsSpans) <- files.lazyZip(facts).lazyZip(spans).toVector
      span <- itsSpans
    } yield (Piece(file, known.version, known.header, span), known.hostsOf(span))
    val recipes = new Spread(context, pieces).map[Recipe](piece => () => piece.fetch())
    new ShardedArray(Layout(rowType, spans.flatten.map(_.rows)), recipes)
  }

  private def manifestIn(folder: HadoopFile): Option[Manifest] = {
    val file = folder / Manifest.FileName
    file.statusIfExists.map { _ =>
      Manifest.parse(s"$file", Using.resource(file.fileSystem.open(file.path))(_.readAllBytes()))
    }
  }

  private def npyNamesIn(folder: HadoopFile): Vector[String] = {
    val names = folder.childNames
    if (names.exists(FileFormat.ZarrMetadata.contains))
      ShardPaths.refuseUnmounted(folder, "is a Zarr")
    ShardFolder.npyNames(folder.toString, names)
  }

  private def inspect(file: HadoopFile): Facts = {
    val status = file.status
    if (status.isDirectory) ShardPaths.refuseUnmounted(file, "is not a .npy file")
    val header = Using.resource(file.open(status))(NpyHeader.read(file, status.getLen, _))
    // A store that has no blocks says that the file is on localhost.
    val hosts = file.fileSystem.getFileBlockLocations(status, 0, status.getLen).map { block =>
      block.getOffset -> block.getHosts.toSeq.filter(_ != "localhost")
    }
    Facts(HadoopVersion.of(status), header, TreeMap.from(hosts))
  }
}
