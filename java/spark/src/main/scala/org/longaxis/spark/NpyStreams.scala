package org.longaxis.spark

import java.io.OutputStream
import java.nio.{ByteBuffer, ByteOrder}

import org.apache.hadoop.fs.PositionedReadable
import org.longaxis.Shape
import org.longaxis.scaladsl._

/** Moves a shard between native memory and the stream of a .npy file, a buffer at a time. */
private object NpyStreams {

  /** Each is a request to an object store, which smaller ones would leave mostly waiting. */
  private val BufferBytes = 8L << 20

  /** A gap that takes less time to read through than another request does. */
  private val ShortGap = 64L << 10

  def write(array: NDArray, out: OutputStream): Unit = {
    out.write(NpyHeader.bytesFor(array))
    val bytes = array.asJava.byteSize
    val buffer = bufferFor(bytes)
    inPieces(bytes) { (done, count) =>
      array.asJava.read(done / array.dtype.itemBytes, buffer.clear().limit(count))
      out.write(buffer.array, 0, count)
    }
  }

  /** The rows are one run of bytes, or in a column-major file one for each column. */
  def read(header: NpyHeader, span: Span, in: PositionedReadable): NDArray = {
    val rowType = header.part.rowType
    val itemBytes = rowType.dtype.itemBytes
    val (runs, rowBytes) =
      if (header.isColumnMajor) (rowType.size, itemBytes.toLong) else (1L, rowType.bytes)
    val (runBytes, step) = (span.rows * rowBytes, header.part.rows * rowBytes)
    val first = header.start + span.offset * rowBytes
    val end = first + (runs - 1) * step + runBytes

    val flat = NDArray.empty(span.rows * rowType.size, rowType.dtype)
    val window = new Window(in, bufferFor(end - first))
    for (run <- Iterator.iterate(0L)(_ + 1).takeWhile(_ < runs)) {
      val start = first + run * step
      val readAheadTo = if (step - runBytes <= ShortGap) end else start + runBytes
      inPieces(runBytes) { (done, count) =>
        val piece = window.bytesAt(start + done, count, readAheadTo)
        flat.asJava.write((run * runBytes + done) / itemBytes, piece)
      }
    }

    val shape = rowType.shapeOf(span.rows)
    val rows =
      if (header.isColumnMajor) flat.reshape(Shape.of(shape.toArray.reverse: _*)).transpose()
      else flat.reshape(shape)
    MissingCodes.restore(rows, Set(header.missing))
  }

  /** The part of a file that was read last. It only moves forward. */
  private final class Window(in: PositionedReadable, buffer: ByteBuffer) {
    private var start, end = 0L

    def bytesAt(position: Long, count: Int, readAheadTo: Long): ByteBuffer = {
      if (position + count > end) {
        start = position
        end = readAheadTo.min(position + buffer.capacity)
        in.readFully(start, buffer.array, 0, (end - start).toInt)
      }
      val offset = (position - start).toInt
      buffer.clear().position(offset).limit(offset + count)
    }
  }

  private def bufferFor(bytes: Long): ByteBuffer =
    ByteBuffer.allocate(bytes.min(BufferBytes).toInt).order(ByteOrder.LITTLE_ENDIAN)

  private def inPieces(bytes: Long)(move: (Long, Int) => Unit): Unit =
    for (done <- Iterator.iterate(0L)(_ + BufferBytes).takeWhile(_ < bytes)) {
      Shards.stopIfKilled()
      move(done, (bytes - done).min(BufferBytes).toInt)
    }
}
