package org.longaxis.spark

import scala.collection.immutable.TreeMap

import org.apache.spark.Partitioner
import org.apache.spark.rdd.RDD
import org.longaxis.MissingCode
import org.longaxis.spark.Pieces.Piece
import org.longaxis.spark.Shards.Recipe

/** Splits an array at other rows, by a shuffle, so that each old shard is computed only once.
  *
  * A piece's key is its position in the whole. A missing-value code has the complement of one.
  */
private object Resharding {
  def apply(x: ShardedArray, target: Layout): RDD[Recipe] = {
    val (rowSize, itemBytes) = (target.rowType.size, x.dtype.itemBytes)
    val seams = startsOf(target).distinct
    val records = x.occupied.flatMap { shard =>
      val first = shard.span.offset * rowSize
      val end = first + shard.span.rows * rowSize
      def before(position: Long) = seams.search(position).insertionPoint
      val cuts = first +: seams.slice(before(first + 1), before(end)) :+ end
      Pieces.stream(Seq(shard.compute().copy())) { arrays =>
        val code = Parcel.pack(MissingCodes.of(arrays.head))
        cuts.iterator.zip(cuts.tail).flatMap { case (from, until) =>
          val pieces = Pieces.cut(arrays.head, from - first, until - first)
          Iterator((~from, code)) ++ Pieces.numbered(pieces, from, itemBytes)
        }
      }
    }
    assemble(records.partitionBy(new ByPosition(target)), target)
  }

  /** Of pieces of whole rows, which need not end where the target's shards do. */
  def ofRows(pieces: RDD[(Long, Piece)], target: Layout): RDD[Recipe] = {
    val (shardOf, itemBytes) = (new ByPosition(target), target.rowType.dtype.itemBytes)
    val ends = startsOf(target).tail :+ target.size
    val records = pieces.flatMap { case (first, piece) =>
      Iterator.unfold(0) { done =>
        Option.when(done < piece.length) {
          val position = first + done / itemBytes
          val room = (ends(shardOf.getPartition(position)) - first).min(piece.length.toLong)
          val end = (room * itemBytes).min(piece.length.toLong).toInt
          ((position, piece.slice(done, end)), end)
        }
      }
    }
    assemble(records.partitionBy(shardOf), target)
  }

  /** Of records that are already in the partitions of their shards. */
  def assemble(records: RDD[(Long, Piece)], target: Layout): RDD[Recipe] = {
    val rowType = target.rowType
    records.zipPartitions(Shards.spread(records.context, target.spans)) { (all, one) =>
      one.map[Recipe] { span => () =>
        var codes = Set.empty[Option[MissingCode]]
        val pieces = all.filter { case (key, bytes) =>
          if (key < 0) codes += Parcel.unpack[Option[MissingCode]](bytes)
          key >= 0
        }
        val shard = Pieces.join(rowType, span.rows, span.offset * rowType.size, pieces)
        MissingCodes.restore(shard, codes)
      }
    }
  }

  private def startsOf(layout: Layout) = layout.offsets.init.map(_ * layout.rowType.size)

  private final class ByPosition(target: Layout) extends Partitioner {
    // Of the shards that start at one position, all but the last are empty.
    private val shardAt = TreeMap.from(startsOf(target).zipWithIndex)

    override val numPartitions: Int = target.rowsOfShards.length

    override def getPartition(key: Any): Int = {
      val position = key.asInstanceOf[Long]
      shardAt.maxBefore(position.max(~position) + 1).get._2
    }
  }
}
