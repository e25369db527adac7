package org.longaxis.usage

import java.io.{ByteArrayOutputStream, IOException}
import java.net.URI
import java.nio.file.{Files, Path => LocalPath}
import java.util.zip.CRC32

import org.apache.hadoop.fs._
import org.apache.hadoop.fs.permission.FsPermission
import org.apache.hadoop.util.Progressable

/** Local files under the scheme `store`, with an object store's ways. It cannot rename. A file
  * appears when it is closed, over any that has come since it was created, and has an ETag.
  */
final class ObjectStore extends RawLocalFileSystem {
  override def getScheme: String = "store"
  override def getUri: URI = URI.create("store://bucket")
  override def checkPath(path: Path): Unit = () // Any authority will do.
  override def setPermission(path: Path, permission: FsPermission): Unit = ()

  override def rename(from: Path, to: Path): Boolean = throw new UnsupportedOperationException

  override def create(
      path: Path,
      overwrite: Boolean,
      bufferSize: Int,
      replication: Short,
      blockSize: Long,
      progress: Progressable
  ): FSDataOutputStream = {
    if (!overwrite && exists(path)) throw new FileAlreadyExistsException(path.toString)
    val upload = new ByteArrayOutputStream {
      override def close(): Unit = put(pathToFile(path).toPath, toByteArray)
    }
    new FSDataOutputStream(upload, statistics)
  }

  /** A file beside the folders, such as `fail-part-000001`, breaks one upload of that name. */
  private def put(file: LocalPath, bytes: Array[Byte]): Unit = {
    val name = file.getFileName.toString
    ObjectStore.beforeUpload(name)
    Files.createDirectories(file.getParent)
    val order = s"fail-${name.takeWhile(_ != '.')}"
    val folders = Iterator.iterate(file.getParent)(_.getParent).take(3)
    val fails = folders.exists(folder => Files.deleteIfExists(folder.resolve(order)))
    Files.write(file, if (fails) bytes.take(bytes.length / 2) else bytes)
    if (fails) throw new IOException("the upload broke off")
  }

  override def getFileStatus(path: Path): FileStatus = {
    val plain = super.getFileStatus(path)
    val (length, time) = (plain.getLen, plain.getModificationTime)
    val crc = new CRC32
    if (plain.isFile && length < 4096) crc.update(Files.readAllBytes(pathToFile(path).toPath))
    new FileStatus(length, plain.isDirectory, 1, 0, time, path) with EtagSource {
      def getEtag: String = crc.getValue.toString
    }
  }

  /** Each GiB is on a host of its own. */
  override def getFileBlockLocations(file: FileStatus, from: Long, n: Long): Array[BlockLocation] =
    Array.tabulate((file.getLen >> 30).toInt + 1) { i =>
      new BlockLocation(null, Array(s"127.0.1.$i"), i.toLong << 30, 1L << 30)
    }
}

object ObjectStore {

  /** Is told the name of each file that the driver is about to finish. */
  @volatile var beforeUpload: String => Unit = _ => ()

  def url(path: LocalPath): String = {
    Cluster.context.hadoopConfiguration.set("fs.store.impl", classOf[ObjectStore].getName)
    s"store://bucket$path"
  }

  def bytesRead: Long =
    Option(FileSystem.getGlobalStorageStatistics.get("store")).fold(0L)(_.getLong("bytesRead"))
}
