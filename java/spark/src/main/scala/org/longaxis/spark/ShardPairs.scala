package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.longaxis.scaladsl._

/** The shards of two arrays, split at the same rows. */
private final class ShardPairs(left: ShardedArray, right: ShardedArray) {
  private def rowBytes(x: ShardedArray) = x.layout.rowType.bytes

  // Moving the wider rows would cost more, and could make shards that do not fit in memory.
  private val (ours, theirs) =
    if (left.offsets == right.offsets) (left, right)
    else if (rowBytes(left) < rowBytes(right)) (left.reshardLike(right), right)
    else (left, right.reshardLike(left))
  private val origins = ours.origin.toSeq ++ theirs.origin

  val layout: Layout = ours.layout
  val origin: Option[RowOrigin] = origins.find(_.ids.nonEmpty).orElse(origins.headOption)

  val shards: RDD[(Shard, Shard)] = {
    val pairs = ours.shards.zip(theirs.shards)
    origins.distinctBy(_.reading) match {
      case Seq(RowOrigin(_, _, _, Some(a)), RowOrigin(_, _, _, Some(b))) =>
        ShardPairs.withSameIds(pairs, a, b)
      case readings =>
        refuseUnless(
          readings.length < 2 || readings.head.hasOrderOf(readings.last),
          "the arrays come from two DataFrames, or from one after a shuffle, so their rows may " +
            "differ in order; give both an id, or read all the columns into one array"
        )
        pairs
    }
  }
}

private object ShardPairs {
  private def withSameIds(pairs: RDD[(Shard, Shard)], ours: RowIds, theirs: RowIds) = {
    val types = Seq(ours, theirs).map(_.field.dataType.catalogString)
    refuseUnless(
      types.distinct.length == 1,
      s"the ids of one array are ${types.head}, but those of the other ${types.last}"
    )
    pairs.zip(ours.encoded.shards.zip(theirs.encoded.shards)).map { case (pair, (a, b)) =>
      Shards.inTask(compare(a.compute(), b.compute(), a.span))
      pair
    }
  }

  /** An encoding holds its own length, so the common bytes tell. */
  private def compare(a: NDArray, b: NDArray, span: Span): Unit = {
    val common = 0L until a.shape.get(1).min(b.shape.get(1))
    val differs = (a(::, common) =!= b(::, common)).any(axis = 1)
    refuseUnless(
      !differs.any().toBoolean,
      s"row ${span.offset + differs.argmax().toLong} has different ids in the two arrays; " +
        "sort both DataFrames by id, or join them and read the columns into one array"
    )
  }
}
