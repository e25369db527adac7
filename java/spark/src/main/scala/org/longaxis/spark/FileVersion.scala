package org.longaxis.spark

import java.io.IOException
import java.nio.channels.FileChannel
import java.nio.file.{Files, NoSuchFileException, Path}
import java.nio.file.attribute.FileTime
import java.time.{Duration, Instant}

import scala.util.Using

/** What tells a file from another at its path, and from itself after a write. The clients of a
  * shared file system may differ on the inode number and the time of change, so those count only
  * on the mount where they were read.
  */
private final case class FileVersion(
    size: Long,
    modified: Instant,
    mount: String,
    inode: Long,
    changed: Instant
) {

  private def matches(now: FileVersion): Boolean =
    if (now.mount == mount) now == this else now.size == size && now.modified == modified

  /** Throws unless the file is still this version. */
  def check(file: Path): Unit = {
    val isSame =
      try matches(FileVersion.of(file))
      catch { case _: NoSuchFileException => false }
    if (!isSame) FileVersion.refuseChanged(file.toString)
  }

  /** How much longer a write could leave the times as they are, since they move in ticks. */
  private def restOfTick: Duration = {
    val tick = Duration.ofMillis(if (changed.getNano == 0) 1020 else 20)
    val rest = Duration.between(Instant.now, changed.plus(tick))
    if (rest.compareTo(tick) < 0) rest else tick
  }
}

private object FileVersion {
  private val machine = Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))

  /** The versions of some files, which any write after this call changes. */
  def settled(files: Vector[Path]): Vector[FileVersion] = {
    files.foreach(writeBack)
    val versions = files.map(of)
    Thread.sleep(versions.map(_.restOfTick.toMillis).max.max(0))
    versions
  }

  def refuseChanged(file: String): Nothing =
    throw new IllegalStateException(s"$file has changed since it was loaded")

  private def of(file: Path): FileVersion = {
    val facts = Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime")
    def number(name: String) = facts.get(name).asInstanceOf[Long]
    def time(name: String) = facts.get(name).asInstanceOf[FileTime].toInstant
    val mount = s"$machine ${number("dev")}"
    FileVersion(number("size"), time("lastModifiedTime"), mount, number("ino"), time("ctime"))
  }

  /** A write through a mapping moves the times only if its page was clean. On NFS, so does the
    * arrival of writes that this machine still holds.
    */
  private def writeBack(file: Path): Unit =
    try Using.resource(FileChannel.open(file))(_.force(false))
    catch { case _: IOException => () } // as on a file system that cannot be written
}
