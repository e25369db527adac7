package org.longaxis.spark

import java.nio.charset.StandardCharsets.ISO_8859_1
import java.nio.file.{Files, Path}

import scala.util.Using

import org.apache.commons.io.FileUtils
import org.longaxis.LongaxisException
import org.longaxis.scaladsl._

/** Refuses paths that promise what a folder of .npy files on a mounted file system is not. */
private object ShardPaths {

  /** `Path.of` makes `s3a:/bucket` of `s3a://bucket`, so one slash must do. */
  private val Url = "(?s)[A-Za-z][A-Za-z0-9+.:-]*:/.*".r

  /** How .npy, .params and safetensors files start. A task can map its own rows of those, and a
    * `FileVersion` sees every change to them.
    */
  private val FlatStart = "(?s)\\x93NUMPY.*|\\x12\\x01\\x00{6}.*|.{4}\\x00{4}\\{".r

  def refuseUrl(operation: String, path: Path): Unit = refuseUnless(
    !Url.matches(path.toString),
    s"$operation: $path is a URL, but must be a path on a file system that every executor mounts"
  )

  /** What cannot be read at all is left for the library to explain. */
  def refuseOtherSource(file: Path): Unit = {
    def start = new String(Using.resource(Files.newInputStream(file))(_.readNBytes(9)), ISO_8859_1)
    refuseUnless(
      !Files.isReadable(file) || Files.isRegularFile(file) && FlatStart.matches(start),
      s"load: $file is not a .npy file; open it with ArrayFiles.load, and save it as one"
    )
  }

  def refuseOtherFormat(folder: Path): Unit =
    for (ending <- "\\.\\w{1,32}$".r.findFirstIn(folder.toString))
      refuseUnless(
        getsNpy(ending),
        s"save: $folder ends in $ending, but would be a folder of .npy files; give it another name"
      )

  /** The library alone knows which endings name a format, so this sees what it does with one. */
  private def getsNpy(ending: String): Boolean = {
    val sample = Files.createTempDirectory("longaxis").resolve(s"sample$ending")
    try {
      scoped(ArrayFiles.save(sample, NDArray.zeros(1)))
      Files.isRegularFile(sample) && Files.readString(sample, ISO_8859_1).startsWith("NUMPY", 1)
    } catch { case _: LongaxisException.Unsupported => false }
    finally FileUtils.deleteQuietly(sample.getParent.toFile): Unit
  }
}
