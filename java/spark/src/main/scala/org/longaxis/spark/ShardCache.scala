package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.longaxis.MissingCode
import org.longaxis.scaladsl._
import org.longaxis.spark.Pieces.Piece
import org.longaxis.spark.RddSource.Arrays

/** Each partition's arrays, joined, in a form that Spark can persist: a header, and then pieces. */
private object ShardCache {
  private final case class Header(part: Part, code: Option[MissingCode])

  def pack(partitions: RDD[Arrays]): RDD[Piece] =
    partitions.mapPartitionsWithIndex((index, one) => one.flatMap(split(index, _)))

  def unpack(pieces: RDD[Piece]): RDD[Arrays] =
    pieces.mapPartitions(all => Iterator(() => rejoin(all)))

  private def split(index: Int, arrays: Arrays): Iterator[Piece] =
    Pieces.stream {
      val all = arrays()
      RddSource.describe(index, all).map(_ => NDArray.concat(all)).toSeq
    } {
      _.iterator.flatMap { shard =>
        val header = Header(Part.of(s"shard $index", shard), MissingCodes.of(shard))
        Iterator(Parcel.pack(header)) ++ Pieces.cut(shard, 0, shard.size)
      }
    }

  private def rejoin(pieces: Iterator[Piece]): Seq[NDArray] =
    pieces.nextOption().map(Parcel.unpack[Header]).toSeq.map { case Header(part, code) =>
      val numbered = Pieces.numbered(pieces, 0, part.rowType.dtype.itemBytes)
      MissingCodes.restore(Pieces.join(part.rowType, part.rows, 0, numbered), Set(code))
    }
}
