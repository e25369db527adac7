package org.longaxis.spark

import java.io.RandomAccessFile
import java.nio.{ByteBuffer, ByteOrder}
import java.nio.charset.StandardCharsets.ISO_8859_1
import java.nio.file.Files

import scala.util.Using

import org.apache.hadoop.fs.PositionedReadable
import org.longaxis.{LoadMode, LongaxisException, MissingCode, Order, Slice}
import org.longaxis.scaladsl._

/** What a .npy file says of its elements, which start at byte `start`. */
private final case class NpyHeader(
    part: Part,
    isColumnMajor: Boolean,
    missing: Option[MissingCode],
    start: Long
)

/** The library reads and writes only local files, so it is given a stand-in for a remote one. */
private object NpyHeader {
  private val Magic = "\u0093NUMPY"
  private val LongestText = 65535
  private val Alignment = 64

  /** The text comes after the magic string, two bytes of version, and its own length. */
  private val LengthAt = Magic.length + 2

  /** The stand-in has the file's header and length, and a hole in place of the elements. */
  def read(file: HadoopFile, length: Long, in: PositionedReadable): NpyHeader = {
    def firstBytes(count: Long) = {
      val bytes = new Array[Byte](count.min(length).toInt)
      in.readFully(0, bytes)
      bytes
    }
    val preamble = firstBytes(LengthAt + 4L).padTo(LengthAt + 4, 0.toByte)
    if (!new String(preamble, ISO_8859_1).startsWith(Magic))
      ShardPaths.refuseUnmounted(file, "is not a .npy file")
    val start = startOfElements(preamble)

    ShardPaths.withScratchFile("header.npy") { standIn =>
      Using.resource(new RandomAccessFile(standIn.toFile, "rw")) { out =>
        out.write(firstBytes(start.min(preamble.length.toLong + LongestText)))
        out.setLength(length)
      }
      try Using.resource(ArrayFiles.load(standIn, LoadMode.MAP))(of(file.toString, _, start))
      catch {
        case fault @ (_: LongaxisException.BadFormat | _: LongaxisException.Unsupported) =>
          throw new IllegalArgumentException(fault.getMessage.replace(s"$standIn", s"$file"))
      }
    }
  }

  /** For the elements in row-major order. The stand-in has no rows, so their number is put in. */
  def bytesFor(array: NDArray): Array[Byte] = {
    val sample = ShardPaths.withScratchFile("header.npy") { standIn =>
      scoped(ArrayFiles.save(standIn, array(Slice.of(0, 0))))
      Files.readString(standIn, ISO_8859_1)
    }
    val textAt = LengthAt + 2
    val text = sample.drop(textAt).trim.replace("(0,", s"(${array.shape.get(0)},")
    val length = ((textAt + text.length) / Alignment + 1) * Alignment - textAt
    val lengthField = s"${(length & 0xff).toChar}${(length >> 8).toChar}"
    (sample.take(LengthAt) + lengthField + text.padTo(length - 1, ' ') + "\n").getBytes(ISO_8859_1)
  }

  private def of(name: String, array: NDArray, start: Long): NpyHeader = NpyHeader(
    Part.of(name, array),
    !array.asJava.isContiguous(Order.ROW_MAJOR),
    MissingCodes.of(array),
    start
  )

  private def startOfElements(preamble: Array[Byte]): Long = {
    val fields = ByteBuffer.wrap(preamble).order(ByteOrder.LITTLE_ENDIAN)
    if (fields.get(Magic.length) == 1) LengthAt + 2L + fields.getChar(LengthAt)
    else LengthAt + 4L + Integer.toUnsignedLong(fields.getInt(LengthAt))
  }
}
