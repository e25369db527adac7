package org.longaxis.spark

import java.nio.channels.FileChannel
import java.nio.file.{FileAlreadyExistsException, Files, LinkOption, Path}
import java.util.UUID

import scala.jdk.StreamConverters._
import scala.math.Ordering.Implicits.seqOrdering
import scala.util.Using

import org.apache.commons.io.FileUtils
import org.apache.spark.{SparkContext, TaskContext}
import org.longaxis.{LoadMode, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Sharded arrays in .npy files. A path travels as text, since a `Path` is not serializable. */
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
    ShardPaths.refuseUrl("load", path)
    val isSaved = Files.exists(path.resolve(Manifest.FileName))
    val (files, layout) = if (isSaved) saved(path) else discovered(path)
    val rowType = layout.rowType
    val pieces = for {
      ((file, version), rows) <- files.zip(FileVersion.settled(files)).zip(layout.rowsOfShards)
      cut = if (isSaved && shardRows == 0) rows else shardRows
      span <- Layout.even(rowType, rows, cut).spans
    } yield Piece(file.toAbsolutePath.toString, version, rows, span)

    val recipes = Shards.spread(context, pieces).map[Recipe] (piece => () => piece.map(rowType))
    new ShardedArray(Layout(rowType, pieces.map(_.span.rows)), recipes)
  }

  /** Tasks write into a draft folder, where a lost one can leave a half-written file. The finished
    * files move to a second, which then takes its name in one step.
    */
  def save(x: ShardedArray, folder: Path): Unit = {
    ShardPaths.refuseUrl("save", folder)
    ShardPaths.refuseOtherFormat(folder)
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
      for (name <- x.layout.rowsOfShards.indices.map(Manifest.shardName))
        Files.move(Path.of(drafts, name), finished.resolve(name))
      Manifest.write(finished, x.layout)
      Seq(finished.resolve(Manifest.FileName), finished).foreach(sync)
      Files.move(finished, folder): Unit
      sync(staging.getParent)
    } finally FileUtils.deleteQuietly(staging.toFile): Unit
  }

  private def saved(folder: Path): (Vector[Path], Layout) = {
    val layout = Manifest.read(folder)
    val files = layout.spans.map { span =>
      val file = folder.resolve(Manifest.shardName(span.index))
      inspect(file)(layout.rowType.check(file.toString, span.rows, _): Unit)
      file
    }
    (files, layout)
  }

  private def discovered(path: Path): (Vector[Path], Layout) = {
    val files =
      if (!Files.isDirectory(path)) Vector(path)
      else Using.resource(Files.list(path))(_.toScala(Vector)).filter(isData).sortBy(naturalKey)
    refuseUnless(files.nonEmpty, s"$path holds no .npy files")
    val parts = files.map(file => inspect(file)(Part.of(file.toString, _)))
    (files, Layout(Part.commonType(parts), parts.map(_.rows)))
  }

  private def sync(path: Path): Unit = Using.resource(FileChannel.open(path))(_.force(true))

  private def inspect[A](file: Path)(read: NDArray => A): A = {
    ShardPaths.refuseOtherSource(file)
    Using.resource(ArrayFiles.load(file, LoadMode.MAP))(read)
  }

  /** macOS leaves a hidden `._name.npy` beside each file that it copies. */
  private def isData(file: Path): Boolean = file.getFileName.toString.matches("(?i)[^.].*\\.npy")

  /** Puts part-2 before part-10. */
  private def naturalKey(file: Path): (Seq[(String, BigInt)], String) = {
    val name = file.getFileName.toString
    val runs = "(\\D*)(\\d*)".r.findAllMatchIn(name.dropRight(".npy".length))
    (runs.map(run => (run.group(1), BigInt("0" + run.group(2)))).toSeq, name)
  }
}
