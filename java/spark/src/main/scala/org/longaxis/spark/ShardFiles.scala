package org.longaxis.spark

import java.nio.channels.FileChannel
import java.nio.file.{FileAlreadyExistsException, Files, LinkOption, Path}
import java.util.UUID

import scala.jdk.StreamConverters._
import scala.util.Using

import org.apache.commons.io.FileUtils
import org.apache.spark.{SparkContext, TaskContext}
import org.longaxis.{LoadMode, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Sharded arrays in mounted .npy files. A path travels as text: a `Path` is not serializable. */
private object ShardFiles {

  /** Some of the rows of a file that has `fileRows`. */
  private final case class Piece(file: String, version: FileVersion, fileRows: Long, span: Span) {
    def map(rowType: RowType): NDArray = {
      val path = Path.of(file)
      val whole = rowType.check(file, fileRows, ArrayFiles.load(path, LoadMode.MAP))
      version.check(path)
      // The elements are read later, and may be rewritten meanwhile.
      TaskContext.get().addTaskCompletionListener[Unit](_ => version.check(path))
      whole(Slice.of(span.offset, span.offset + span.rows))
    }
  }

  def load(context: SparkContext, path: Path, shardRows: Long): ShardedArray = {
    val manifest = manifestIn(path)
    val files =
      if (!Files.isDirectory(path)) Vector(path)
      else manifest.fold(npyNamesIn(path))(_.files).map(path.resolve)
    val parts = files.map(inspect)
    val (rowType, spans) = ShardFolder.split(parts, manifest, shardRows)
    val versions = FileVersion.settled(files)

    val pieces = for {
      (file, i) <- files.zipWithIndex
      span <- spans(i)
    } yield Piece(file.toAbsolutePath.toString, versions(i), parts(i).rows, span)
    val recipes = Shards.spread(context, pieces).map[Recipe](piece => () => piece.map(rowType))
    new ShardedArray(Layout(rowType, pieces.map(_.span.rows)), recipes)
  }

  /** Tasks write into a draft folder, where a lost one can leave a half-written file. The finished
    * files move to a second, which then takes its name in one step.
    */
  def save(x: ShardedArray, folder: Path): Unit = {
    ShardPaths.refuseUrl("save", folder)
    ShardPaths.refuseOtherFormat(folder.toString)
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS))
      throw new FileAlreadyExistsException(folder.toString, null, "a save replaces nothing")
    val staging = folder.toAbsolutePath.resolveSibling(s".longaxis-${UUID.randomUUID}")
    val drafts = Files.createDirectories(staging.resolve("drafts")).toString
    try {
      x.shards.foreach { shard =>
        val file = Path.of(drafts, Manifest.shardName(shard.span.index))
        Shards.inTask(ArrayFiles.save(file, shard.compute()))
      }
      val finished = Files.createDirectory(staging.resolve("finished"))
      val manifest = Manifest.of(x.layout)
      for (name <- manifest.files) Files.move(Path.of(drafts, name), finished.resolve(name))
      sync(Files.write(finished.resolve(Manifest.FileName), manifest.bytes))
      sync(finished)
      Files.move(finished, folder): Unit
      sync(staging.getParent)
    } finally FileUtils.deleteQuietly(staging.toFile): Unit
  }

  private def manifestIn(folder: Path): Option[Manifest] = {
    val file = folder.resolve(Manifest.FileName)
    Option.when(Files.exists(file))(Manifest.parse(file.toString, Files.readAllBytes(file)))
  }

  private def npyNamesIn(folder: Path): Vector[String] = {
    val files = Using.resource(Files.list(folder))(_.toScala(Vector))
    ShardFolder.npyNames(folder.toString, files.map(_.getFileName.toString))
  }

  private def inspect(file: Path): Part = {
    ShardPaths.refuseOtherSource(file)
    Using.resource(ArrayFiles.load(file, LoadMode.MAP))(Part.of(file.toString, _))
  }

  private def sync(path: Path): Unit = Using.resource(FileChannel.open(path))(_.force(true))
}
