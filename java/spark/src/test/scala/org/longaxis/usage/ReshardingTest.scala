package org.longaxis.usage

import java.nio.file.Files

import scala.jdk.OptionConverters._

import org.apache.spark.storage.StorageLevel
import org.apache.spark.util.LongAccumulator
import org.longaxis.{MissingCode, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** Moving and keeping shards. */
class ReshardingTest extends ClusterSuite {
  private def matrix = NDArray.arange(23 * 3000).reshape(Seq(3000, 23)).transpose()

  private def counted(calls: LongAccumulator) =
    ShardedArray.generate(context, Shape.of(12), 6) { (part, offset) =>
      if (part.size > 0) calls.add(1)
      val values = NDArray.arange(part.size) + offset
      NDArray.fromJava(new MissingCode(-1, false).on(values.asJava))
    }

  test("resharding keeps every row, whichever shards are empty") {
    val x = shard(matrix)
    val even = x.reshard(5)
    assertEquals(even.offsets, Vector(0L, 5, 10, 15, 20, 23))
    assertSame(even.collect(), matrix)
    val back = even.reshardLike(x)
    assertEquals(back.offsets, x.offsets)
    assertSame(back.collect(), matrix)
    assertEquals(x.map(_(::, 0 until 0)).reshard(20).collect().shape, Shape.of(23, 0))
    assertRefused("shardRows is -1")(x.reshard(-1))
  }

  test("arrays that are split differently combine, in the shards of the wider") {
    val (wide, narrow) = (shard(matrix, Seq(20, 3)), shard(matrix(::, 0 until 1), Seq(4, 0, 19)))
    val difference = narrow - wide
    assertEquals(difference.offsets, wide.offsets)
    assertSame(difference.collect(), matrix(::, 0 until 1) - matrix)
    assertRefused("(22, 3000)", "differ in their number of rows")(wide + wide.slice(0, 22))
  }

  test("resharding computes each shard once, and keeps its missing-value code") {
    val calls = context.longAccumulator
    val whole = counted(calls).reshard(2).collect()
    assertEquals(MissingCode.of(whole.asJava).toScala, Some(new MissingCode(-1, false)))
    assertEquals(calls.sum, 2L)
  }

  inFolder.test("a persisted array is computed once on an executor, until unpersist") { folder =>
    val log = folder.toFile
    def calls = log.list().length
    val x = counted(context.longAccumulator).map { shard =>
      Files.createTempFile(log.toPath, "", "")
      shard
    }
    for (level <- Seq(StorageLevel.MEMORY_AND_DISK, StorageLevel.DISK_ONLY)) {
      x.persist(level).sum()
      val before = calls
      val whole = x.collect()
      assertSame(whole, NDArray.arange(12))
      assert(MissingCode.of(whole.asJava).isPresent)
      assertEquals(x.map(_ * 2).sum().toLong, 132L)
      assertEquals(calls, before)
    }
    val before = calls
    assertEquals(x.unpersist().sum().toLong, 66L)
    assertEquals(calls, before + 2)
  }
}
