package org.longaxis.spark

import java.io.{FileNotFoundException, OutputStream}
import java.nio.file.{NoSuchFileException, Path}

import org.apache.hadoop.fs.{EtagSource, FileStatus, FileSystem, FSDataInputStream}
import org.apache.hadoop.fs.{Path => HadoopPath}
import org.apache.hadoop.util.functional.FutureIO
import org.apache.spark.SparkContext
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.util.SerializableConfiguration

/** A file or folder of one of Hadoop's file systems, which tasks reach as the driver does. */
private final class HadoopFile(
    val path: HadoopPath,
    configuration: Broadcast[SerializableConfiguration]
) extends Serializable {
  @transient lazy val fileSystem: FileSystem = path.getFileSystem(configuration.value.value)

  def name: String = path.getName

  /** By parts, since Hadoop would take a colon in a name for the end of a scheme. */
  def /(child: String): HadoopFile =
    new HadoopFile(new HadoopPath(path, new HadoopPath(null, null, child)), configuration)

  def statusIfExists: Option[FileStatus] =
    try Some(fileSystem.getFileStatus(path))
    catch { case _: FileNotFoundException => None }

  def status: FileStatus =
    statusIfExists.getOrElse(throw new NoSuchFileException(toString, null, "No such file"))

  def childNames: Vector[String] = fileSystem.listStatus(path).map(_.getPath.getName).toVector

  /** For reads at positions, of which an object store then fetches no more than is asked. */
  def open(status: FileStatus): FSDataInputStream = {
    val opening = fileSystem.openFile(path).withFileStatus(status)
    FutureIO.awaitFuture(opening.opt("fs.option.openfile.read.policy", "random").build())
  }

  /** Throws if the file exists, though an object store cannot promise to notice a race. */
  def create(): OutputStream = fileSystem.create(path, false)

  def delete(recursive: Boolean = false): Unit = fileSystem.delete(path, recursive): Unit

  override def toString: String = ShardPaths.withoutUserInfo(path.toString)
}

private object HadoopFile {
  def apply(context: SparkContext, url: String): HadoopFile = {
    val (path, configuration) = (new HadoopPath(url), context.hadoopConfiguration)
    val qualified = path.getFileSystem(configuration).makeQualified(path)
    new HadoopFile(qualified, context.broadcast(new SerializableConfiguration(configuration)))
  }
}

/** Matches a `file:` URL, and gives its path. */
private object Mounted {
  def unapply(file: HadoopFile): Option[Path] = {
    val url = file.path.toUri
    Option.when(url.getScheme.equalsIgnoreCase("file"))(Path.of(url.getPath))
  }
}

/** What tells a file of Hadoop's from another at its path. */
private final case class HadoopVersion(length: Long, modified: Long, etag: Option[String]) {

  /** Throws unless the file is still this version. */
  def check(file: HadoopFile): FileStatus =
    file.statusIfExists
      .filter(HadoopVersion.of(_) == this)
      .getOrElse(FileVersion.refuseChanged(file.toString))
}

private object HadoopVersion {
  def of(status: FileStatus): HadoopVersion = {
    val etag = status match {
      case tagged: EtagSource => Option(tagged.getEtag)
      case _                  => None
    }
    HadoopVersion(status.getLen, status.getModificationTime, etag)
  }
}
