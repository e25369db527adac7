package org.longaxis.spark

import org.longaxis.{DType, Shape}
import org.longaxis.scaladsl.NDArray

/** What the shards of one array have in common: the dtype, and the extents after axis 0. */
private final case class RowType(dtype: DType, extents: Vector[Long]) {
  def shapeOf(rows: Long): Shape = Shape.of(rows +: extents: _*)

  /** The elements in a row. */
  def size: Long = shapeOf(1).size

  def bytes: Long = Math.multiplyExact(size, dtype.itemBytes)

  def noRows: NDArray = NDArray.zeros(shapeOf(0), dtype)

  def describe(rows: Long): String = s"$dtype of shape ${shapeOf(rows)}"

  /** Throws unless `array` has this many rows of this type. */
  def check(name: String, rows: Long, array: NDArray): NDArray =
    if (array.dtype == dtype && array.shape == shapeOf(rows)) array
    else
      throw new IllegalArgumentException(
        s"$name is ${array.dtype} of shape ${array.shape}, but must be ${describe(rows)}"
      )
}

private object RowType {
  def of(name: String, array: NDArray): RowType = {
    refuseUnless(array.rank > 0, s"$name has no axes, but is to be split along axis 0")
    RowType(array.dtype, array.shape.toArray.toVector.tail)
  }
}

/** One shard's part of axis 0. */
private final case class Span(index: Int, offset: Long, rows: Long) {
  def name: String = s"shard $index"

  /** The part that lies in a range of rows. */
  def within(from: Long, until: Long): Span = {
    val first = offset.max(from)
    Span(index, first, ((offset + rows).min(until) - first).max(0))
  }
}

/** All that the driver knows about a sharded array. */
private final case class Layout(rowType: RowType, rowsOfShards: Vector[Long]) {
  val offsets: Vector[Long] = rowsOfShards.scanLeft(0L)(Math.addExact(_, _))
  val shape: Shape = rowType.shapeOf(offsets.last)
  val size: Long = shape.size

  def spans: Vector[Span] =
    Vector.tabulate(rowsOfShards.length)(i => Span(i, offsets(i), rowsOfShards(i)))
}

private object Layout {
  private val DefaultShardSize = 1L << 25
  private val MostShards = 1000000

  def checkShardRows(shardRows: Long): Unit =
    refuseUnless(shardRows >= 0, s"shardRows is $shardRows, but must not be negative")

  /** Shards of `shardRows` rows and a shorter last one; 0 stands for the default, in which the
    * ids take no more than float64 elements would.
    */
  def even(rowType: RowType, rows: Long, shardRows: Long, idBytes: Long = 0): Layout = {
    checkShardRows(shardRows)
    val rowSize = rowType.size.max(idBytes / 8).max(1)
    val step = if (shardRows > 0) shardRows else (DefaultShardSize / rowSize).max(1)
    val count = (rows - 1).max(0) / step + 1
    refuseUnless(
      count <= MostShards,
      s"$rows rows make $count shards of $step, but the limit is $MostShards; raise shardRows"
    )
    Layout(rowType, Vector.tabulate(count.toInt)(i => step.min(rows - i * step)))
  }
}

/** A file or a partition that is to be joined with others. */
private final case class Part(name: String, rowType: RowType, rows: Long) {
  override def toString: String = s"$name is ${rowType.describe(rows)}"
}

private object Part {
  def of(name: String, array: NDArray): Part =
    Part(name, RowType.of(name, array), array.shape.get(0))

  def commonType(parts: Seq[Part]): RowType = {
    val first = parts.head
    for (part <- parts) refuseUnless(part.rowType == first.rowType, s"$part, but $first")
    first.rowType
  }
}
