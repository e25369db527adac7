package org.longaxis.spark

import java.lang.ref.SoftReference
import java.nio.file.{Files, Path}

import scala.collection.mutable
import scala.concurrent.{Await, ExecutionContext, Future}
import scala.concurrent.duration.Duration

import org.apache.spark.SparkContext
import org.longaxis.{LoadMode, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.Shards.Recipe

/** Sharded arrays from Zarr, HDF5, NetCDF and PLINK files, cut between their chunks. */
private object StoredSource {

  /** Four default shards. */
  private val LargestDefaultShard = 1L << 27

  /** An array of a file, and the versions of the files that describe it. */
  private final case class Member(
      file: String,
      name: String,
      isBed: Boolean,
      versions: Vector[(String, FileVersion)]
  ) {
    def open(): NDArray = ArrayFiles.loadMember(Path.of(file), name, LoadMode.MAP)
    def check(): Unit = for ((path, version) <- versions) version.check(Path.of(path))
  }

  def load(
      context: SparkContext,
      source: Path,
      name: Option[String],
      transposed: Boolean,
      shardRows: Long
  ): ShardedArray = {
    val path = source.toAbsolutePath
    val format = formatOf(path)
    val oriented = (array: NDArray) => if (transposed) array.transpose() else array
    val whole = scoped {
      val mode = LoadMode.MAP
      val array = name.fold(ArrayFiles.load(path, mode))(ArrayFiles.loadMember(path, _, mode))
      Part.of(path.toString, oriented(array))
    }
    val info = infoOf(path, name)
    val axis = if (transposed) whole.rowType.extents.length else 0
    val layout = split(whole, info.chunks.fold(1L)(_.get(axis).max(1)), transposed, shardRows)

    val zarr = Option.when(format == FileFormat.Zarr)(ZarrFiles(path, info.name, axis))
    val isBed = format == FileFormat.Plink
    val watched = zarr.fold(if (isBed) path +: famAndBim(path) else Vector(path))(_.metadata)
    val versions = watched.map(_.toString).zip(FileVersion.settled(watched))
    val member = Member(path.toString, info.name, isBed, versions)
    val spans = layout.spans
    val digests = zarr.fold(spans.map(_ => 0L))(files => Survey(context, spans)(files.digest))

    val recipes = Shards.spread(context, spans.zip(digests)).map[Recipe] { case (span, digest) =>
      () =>
        try {
          val array = oriented(if (member.isBed) OpenBeds(member) else member.open())
          // A copy is decoded once, however many passes the task makes over it.
          array(Slice.of(span.offset, span.offset + span.rows)).copy()
        } finally {
          member.check()
          if (zarr.exists(_.digest(span) != digest)) FileVersion.refuseChanged(member.file)
        }
    }
    new ShardedArray(layout, recipes)
  }

  /** Some writers give the root of a Zarr no metadata, and then its name tells. */
  private def formatOf(path: Path): FileFormat = FileFormat.of(path) match {
    case format if format.isChunked => format
    case _ if Files.isDirectory(path) =>
      refuseUnless(path.toString.endsWith(".zarr"), s"load: $path is a folder, but not a Zarr")
      FileFormat.Zarr
    case format =>
      ShardPaths.refuseOtherSource(path)
      format
  }

  /** Rounds the shards down to whole chunks. Only `shardRows` can ask for less than one. */
  private def split(whole: Part, chunkRows: Long, transposed: Boolean, shardRows: Long): Layout = {
    def even(rows: Long) = Layout.even(whole.rowType, whole.rows, rows)
    val wanted = even(shardRows).rowsOfShards.head
    if (wanted == whole.rows || wanted < chunkRows && shardRows > 0) even(shardRows)
    else if (wanted >= chunkRows) even(wanted - wanted % chunkRows)
    else {
      val rows = chunkRows.min(whole.rows)
      val size = rows * whole.rowType.size
      refuseUnless(
        size <= LargestDefaultShard,
        s"load: the chunks of ${whole.name} have $rows rows, so a shard would have $size " +
          s"elements. Split its other side with ${if (transposed) "load" else "loadTransposed"}, " +
          s"or give shardRows: with under $rows, several tasks decode each chunk"
      )
      even(rows)
    }
  }

  private def infoOf(path: Path, name: Option[String]): MemberInfo = {
    val readable = ArrayFiles.members(path).filter(_.refusal.isEmpty)
    val info = readable.find(member => name.forall(_.stripPrefix("/") == member.name))
    refuseUnless(
      info.nonEmpty,
      s"load: $path does not list '${name.mkString}', so its chunks are not known; " +
        "if it is a link, name the array that it leads to"
    )
    info.get
  }

  private def famAndBim(bed: Path): Vector[Path] = {
    val name = bed.getFileName.toString
    val endings = if (name.endsWith(".BED")) Vector(".FAM", ".BIM") else Vector(".fam", ".bim")
    endings.map(ending => bed.resolveSibling(name.replaceFirst("(?<=.)\\.[^.]*$", "") + ending))
  }

  /** Opening a .bed reads its whole .bim and .fam, so an executor's tasks share one that is open.
    * The garbage collector closes it once it has been idle for long.
    */
  private object OpenBeds {
    private val arrays = mutable.Map.empty[Member, SoftReference[NDArray]]

    def apply(bed: Member): NDArray = synchronized {
      arrays.filterInPlace((_, array) => !array.refersTo(null))
      arrays.get(bed).flatMap(array => Option(array.get)).getOrElse {
        // On another thread it joins no task's scope.
        val array = Await.result(Future(bed.open())(ExecutionContext.global), Duration.Inf)
        arrays(bed) = new SoftReference(array)
        array
      }
    }
  }
}
