package org.longaxis.spark

import java.util.zip.CRC32C

import scala.collection.mutable.ArrayBuffer

import org.apache.spark.{Partition, TaskContext}
import org.apache.spark.rdd.{DeterministicLevel, RDD}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{BoundReference, UnsafeProjection}
import org.longaxis.spark.Pieces.Piece

/** Some rows of a DataFrame: their elements, and their ids, which all have one length. */
private final case class Batch(rows: Int, elements: Piece, ids: Piece) {
  def idBytes: Int = ids.length / rows

  def idsFilledTo(bytes: Int): Piece =
    if (bytes == idBytes) ids else Batch.sideBySide(ids.grouped(idBytes).toSeq, bytes)
}

private object Batch {
  def sideBySide(ids: collection.Seq[Array[Byte]], bytes: Int): Piece = {
    val all = new Piece(ids.length * bytes)
    for ((id, i) <- ids.iterator.zipWithIndex) id.copyToArray(all, i * bytes, bytes)
    all
  }
}

/** A DataFrame's rows in a form that Spark can persist: two pieces for each [[Batch]]. */
private final class Batches(
    rows: RDD[InternalRow],
    encoder: RowEncoder,
    rowBytes: Int,
    id: Option[BoundReference]
) extends RDD[Piece](rows) {

  /** Whether Spark promises the same order in every job, which it does not after a shuffle. */
  def isOrdered: Boolean = getOutputDeterministicLevel == DeterministicLevel.DETERMINATE

  override protected def getPartitions: Array[Partition] = rows.partitions

  override def compute(partition: Partition, task: TaskContext): Iterator[Piece] = {
    val rest = rows.iterator(partition, task)
    val idOf = id.map(column => UnsafeProjection.create(Seq(column)))
    val mostRows = (Pieces.Bytes / rowBytes.max(16)).max(1)
    Iterator.continually(rest).takeWhile(_.hasNext).flatMap { _ =>
      val elements = Pieces.bufferOn(new Piece(mostRows * rowBytes))
      val ids = ArrayBuffer.empty[Array[Byte]]
      while (elements.hasRemaining && rest.hasNext) {
        val row = rest.next()
        encoder.write(row, elements)
        for (project <- idOf) ids += Batches.checkedId(project(row).copy().getBytes)
      }
      val idBytes = ids.map(_.length).maxOption.getOrElse(0)
      val all = elements.array
      val used = if (elements.hasRemaining) all.take(elements.position) else all
      Iterator(used, Batch.sideBySide(ids, idBytes))
    }
  }
}

private object Batches {

  /** Every id takes the room of the longest. */
  private val LongestId = 1024

  /** What a job found in a partition. */
  final case class Survey(rows: Long, idBytes: Int, checksum: Long)

  def survey(pieces: Iterator[Piece], rowBytes: Int): Survey = {
    val reader = new Reader(pieces, rowBytes)
    reader.foreach(_ => ())
    reader.found
  }

  /** Spark reads a partition again if it was lost, and a position must still mean the same row. */
  def read(pieces: Iterator[Piece], rowBytes: Int, index: Int, first: Survey): Iterator[Batch] = {
    val reader = new Reader(pieces, rowBytes)
    def require(isSame: Boolean) =
      if (!isSame)
        throw new IllegalStateException(
          s"partition $index of the DataFrame no longer has the rows that fromDataFrame found, " +
            "in their order; make it the same in every job, as by sorting or checkpointing it"
        )
    reader.tapEach(_ => require(reader.found.rows <= first.rows)) ++ {
      require(reader.found == first)
      Iterator.empty
    }
  }

  private def checkedId(id: Array[Byte]): Array[Byte] = {
    val bytes = id.length - 16 // the row's own header and slot
    refuseUnless(bytes <= LongestId, s"an id takes $bytes bytes, but the limit is $LongestId")
    id
  }

  private final class Reader(pieces: Iterator[Piece], rowBytes: Int) extends Iterator[Batch] {
    private val crc = new CRC32C
    var found: Survey = Survey(0, 0, 0)

    override def hasNext: Boolean = pieces.hasNext

    override def next(): Batch = {
      val (elements, ids) = (pieces.next(), pieces.next())
      val batch = Batch(elements.length / rowBytes, elements, ids)
      Seq(elements, ids).foreach(crc.update)
      found = Survey(found.rows + batch.rows, found.idBytes.max(batch.idBytes), crc.getValue)
      batch
    }
  }
}
