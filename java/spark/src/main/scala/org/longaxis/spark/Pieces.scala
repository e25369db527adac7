package org.longaxis.spark

import java.nio.{ByteBuffer, ByteOrder}

import org.apache.spark.TaskContext
import org.longaxis.scaladsl._

/** A shard's elements as short runs of bytes, in row-major order. Spark can count, spill and move
  * those, whatever the size of the shard.
  */
private object Pieces {
  type Piece = Array[Byte]

  /** Larger ones would leave much of a small heap's regions unused. */
  val Bytes: Int = 64 << 10

  def bufferOn(piece: Piece): ByteBuffer = ByteBuffer.wrap(piece).order(ByteOrder.LITTLE_ENDIAN)

  def steps(from: Long, until: Long, step: Long): Iterator[Long] =
    Iterator.iterate(from)(_ + step).takeWhile(_ < until)

  /** Of the elements between two row-major positions. */
  def cut(array: NDArray, from: Long, until: Long): Iterator[Piece] = {
    val itemBytes = array.dtype.itemBytes
    val length = (Bytes / itemBytes).toLong
    steps(from, until, length).map { first =>
      Shards.stopIfKilled()
      val piece = new Piece((until - first).min(length).toInt * itemBytes)
      array.asJava.read(first, bufferOn(piece))
      piece
    }
  }

  /** Gives consecutive pieces the positions of their first elements. */
  def numbered(pieces: Iterator[Piece], first: Long, itemBytes: Int): Iterator[(Long, Piece)] = {
    var end = first
    pieces.map { piece =>
      val start = end
      end += piece.length / itemBytes
      (start, piece)
    }
  }

  /** An array from its pieces in any order, whose positions count from `first`. */
  def join(rowType: RowType, rows: Long, first: Long, pieces: Iterator[(Long, Piece)]): NDArray = {
    val array = NDArray.empty(rowType.shapeOf(rows), rowType.dtype)
    var lacking = array.asJava.byteSize
    for ((position, piece) <- pieces) {
      Shards.stopIfKilled()
      array.asJava.write(position - first, bufferOn(piece))
      lacking -= piece.length
    }
    assert(lacking == 0, s"a shard lacks $lacking bytes")
    array
  }

  /** What `parts` takes from some arrays, which are freed when it is done or the task ends. */
  def stream[A](make: => Seq[NDArray])(parts: Seq[NDArray] => Iterator[A]): Iterator[A] = {
    val arrays = Shards.supervised(scoped(make))
    def free() = arrays.foreach(_.close())
    TaskContext.get().addTaskCompletionListener[Unit](_ => free())
    parts(arrays) ++ { free(); Iterator.empty }
  }
}
