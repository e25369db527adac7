package org.longaxis.spark

import java.nio.ByteBuffer
import java.nio.channels.FileChannel
import java.nio.charset.StandardCharsets.ISO_8859_1
import java.nio.file.{Files, Path}

import scala.util.Using

/** What a mounted path holds, as far as that decides how it is split and watched for changes. */
private sealed abstract class FileFormat(val isChunked: Boolean)

private object FileFormat {

  /** .npy, .params or safetensors, of which a task can map its own rows. */
  case object Flat extends FileFormat(false)
  case object Zarr extends FileFormat(true)
  case object Hdf5 extends FileFormat(true)
  case object NetCdf3 extends FileFormat(true)
  case object Plink extends FileFormat(true)
  case object Other extends FileFormat(false)

  val ZarrMetadata: Vector[String] = Vector("zarr.json", ".zarray", ".zgroup")

  private val FlatStart = "(?s)\\x93NUMPY.*|\\x12\\x01\\x00{6}.*|.{4}\\x00{4}\\{".r
  private val NetCdf3Start = "(?s)CDF[\\x01\\x02\\x05].*".r
  private val PlinkStart = "(?s)\\x6c\\x1b.*".r
  private val Hdf5Start = "(?s)\\x89HDF\\r\\n\\x1a\\n.*".r

  def of(path: Path): FileFormat =
    if (ZarrMetadata.exists(name => Files.exists(path.resolve(name)))) Zarr
    else if (Files.isRegularFile(path) && Files.isReadable(path))
      Using.resource(FileChannel.open(path))(ofFile)
    else Other

  private def ofFile(file: FileChannel): FileFormat = {
    def textAt(position: Long) = {
      val bytes = ByteBuffer.allocate(9)
      file.read(bytes, position): Unit
      ISO_8859_1.decode(bytes.flip()).toString
    }
    // An HDF5 file may start with a user block of 512 bytes, or twice that, and so on.
    def hdf5Places = Iterator(0L) ++ Iterator.iterate(512L)(_ * 2).takeWhile(_ < file.size)
    textAt(0) match {
      case FlatStart()                                           => Flat
      case NetCdf3Start()                                        => NetCdf3
      case PlinkStart()                                          => Plink
      case _ if hdf5Places.map(textAt).exists(Hdf5Start.matches) => Hdf5
      case _                                                     => Other
    }
  }
}
