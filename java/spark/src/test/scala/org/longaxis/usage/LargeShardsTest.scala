package org.longaxis.usage

import org.apache.spark.storage.StorageLevel
import org.longaxis.{DType, Shape, Statistic}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** The analyses and resharding, past 2^32 rows. They take minutes, so they run only on request. */
class LargeShardsTest extends ClusterSuite {
  override def munitIgnore: Boolean = sys.env.getOrElse("LONGAXIS_TEST_EXHAUSTIVE", "").isEmpty

  private val Rows = (1L << 32) + 6

  /** A column of ones, but for threes in the last six rows. */
  private def column(shardRows: Long) =
    ShardedArray.generate(context, Shape.of(Rows, 1), shardRows) { (part, offset) =>
      NDArray.full(Seq(1, 1), if (offset < (1L << 32)) 1 else 3, DType.INT8).broadcastTo(part)
    }

  test("reduceBy counts them") {
    val x = column(1L << 30)
    val sums = x.reduceBy(x.map(_(::, 0)), Statistic.SUM, groups = 4)
    assertSame(sums.ravel(), NDArray(0L, 1L << 32, 0L, 18L))
  }

  test("cov and truncatedSvd add them all") {
    val x = column(1L << 30)
    val share = 6.0 / Rows
    assertNear(x.cov(correction = 0).ravel(), NDArray(4 * share * (1 - share)), 1e-12)
    val length = math.sqrt((1L << 32) + 54.0)
    val parts = x.truncatedSvd(1)
    assertNear(parts.s, NDArray(length), 1e-14)
    assertNear(parts.u.slice(-7, -5).collect().ravel(), NDArray(1, 3) / length, 1e-14)
  }

  test("nearest finds the last") {
    // Equal points would all be measured.
    val points = column(1L << 30).mapWithOffset { (x, offset) =>
      NDArray(if (offset < (1L << 32)) Float.NaN else 3f).broadcastTo(x.shape)
    }
    assertSame(points.nearest(NDArray(4), 2).indices, NDArray(1L << 32, (1L << 32) + 1))
  }

  test("a shard of over 2 GiB is moved and kept") {
    val x = column(1L << 28).reshard((1L << 31) + 5).slice(1L << 32, Rows).persist()
    assertSame(x.collect().ravel(), NDArray.full(6, 3, DType.INT8))
    val whole = column(1L << 32).persist(StorageLevel.DISK_ONLY)
    assertEquals(whole.sum().toLong, Rows + 12)
    whole.unpersist()
  }
}
