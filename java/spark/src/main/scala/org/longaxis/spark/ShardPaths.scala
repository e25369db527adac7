package org.longaxis.spark

import java.nio.charset.StandardCharsets.ISO_8859_1
import java.nio.file.{Files, Path}

import org.apache.commons.io.FileUtils
import org.longaxis.LongaxisException
import org.longaxis.scaladsl._

/** Refuses paths that promise what a load or a save there would not give. */
private object ShardPaths {

  /** `Path.of` makes `s3a:/bucket` of `s3a://bucket`, so one slash must do. */
  private val Url = "(?s)[A-Za-z][A-Za-z0-9+.:-]*:/.*".r

  /** A password may hold a slash, so what follows a colon is taken for one unless it is a port. */
  private val UserInfo = "^([^/]*:/{1,2})(?:[^/:]+:(?!\\d+/)[^@]*)?[^/]*@".r

  def withoutUserInfo(url: String): String = UserInfo.replaceFirstIn(url, "$1")

  def refuseUrl(operation: String, path: Path): Unit = refuseUnless(
    !Url.matches(path.toString),
    s"$operation: ${withoutUserInfo(path.toString)} is a URL, but a Path must be on a file " +
      s"system that every executor mounts; pass the URL to $operation as a String"
  )

  /** What cannot be read at all is left for the library to explain. */
  def refuseOtherSource(file: Path): Unit = refuseUnless(
    !Files.isReadable(file) || FileFormat.of(file) == FileFormat.Flat,
    s"load: $file is not a .npy file; open it with ArrayFiles.load, and save it as one"
  )

  def refuseUnmounted(file: HadoopFile, fault: String): Nothing =
    throw new IllegalArgumentException(
      s"load: $file $fault. Only .npy files are read through Hadoop, by load; copy a Zarr, HDF5, " +
        "NetCDF or PLINK file to a file system that every executor mounts, and give its file: URL"
    )

  def refuseOtherFormat(folder: String): Unit =
    for (ending <- "\\.\\w{1,32}$".r.findFirstIn(folder))
      refuseUnless(
        getsNpy(ending),
        s"save: $folder ends in $ending, but would be a folder of .npy files; give it another name"
      )

  /** Lends a local path where nothing is yet. */
  def withScratchFile[A](name: String)(use: Path => A): A = {
    val folder = Files.createTempDirectory("longaxis")
    try use(folder.resolve(name))
    finally FileUtils.deleteQuietly(folder.toFile): Unit
  }

  /** The library alone knows which endings name a format, so this sees what it does with one. */
  private def getsNpy(ending: String): Boolean = withScratchFile(s"sample$ending") { sample =>
    try {
      scoped(ArrayFiles.save(sample, NDArray.zeros(1)))
      Files.isRegularFile(sample) && Files.readString(sample, ISO_8859_1).startsWith("NUMPY", 1)
    } catch { case _: LongaxisException.Unsupported => false }
  }
}
