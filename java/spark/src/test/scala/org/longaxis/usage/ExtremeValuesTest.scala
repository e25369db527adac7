package org.longaxis.usage

import org.longaxis.{DType, Shape}
import org.longaxis.scaladsl._

/** What a seam between shards must not do to a float, or to a large integer. */
class ExtremeValuesTest extends ClusterSuite {
  private val Huge = 1e308
  private val Infinity = Double.PositiveInfinity

  private def scalar(value: Double) = NDArray(value).squeeze()
  private def inPairs(values: Double*) = shard(NDArray(values: _*), Seq.fill(values.length / 2)(2))

  private def largeIntegers = Seq(
    NDArray.arange(1000) + 1700000000000000000L,
    NDArray.arange(1000) + Long.MinValue,
    NDArray.arange(1000).astype(DType.UINT64) + ((BigInt(1) << 64) - 1000)
  )

  test("a running total stays level at a zero, and never falls") {
    val (shards, rows) = (12, 500)
    val x = NDArray.full(Seq(shards, rows, 2), 0.1)
    x(::, 0) = 0
    x(::, -1) = 0
    val values = x.reshape(Seq(-1, 2))
    for (reverse <- Seq(false, true)) {
      def inOrder(array: NDArray) = if (reverse) array.flip(axis = 0) else array
      val sharded = shard(values, Seq.fill(shards)(Seq(rows.toLong, 0L)).flatten)
      val running = inOrder(sharded.cumsum(axis = 0, reverse).collect())
      val rises = running.diff(axis = 0).sign()
      assertSame(rises, inOrder(values)(1 until shards * rows).sign())
      assertEqualsDouble(running(-1, 0).toDouble, 0.1 * shards * (rows - 2), 1e-10)
    }
  }

  test("a running total does not overflow with that of one shard") {
    val x = inPairs(0, -Huge, Huge, Huge, -Huge, 0)
    assertSame(x.cumsum().collect(), NDArray(0, -Huge, 0, Huge, 0, 0))
    val beyond = inPairs(Huge, Huge, -Huge, -Huge).cumsum(reverse = true)
    assertSame(beyond.collect(), NDArray(-Infinity, -Infinity, -Infinity, -Huge))
  }

  test("a sum or a mean overflows only if its value does") {
    assertSame(inPairs(Huge, Huge, -Huge, 0).sum(), scalar(Huge))
    assertSame(inPairs(Huge, 0, Huge, 0, -Huge, 0).sum(), scalar(Huge))
    assertSame(inPairs(Huge, Huge, -Huge, -Huge).sum(), scalar(0))
    assertSame(inPairs(Huge, 0, Huge, 0).sum(), scalar(Infinity))
    assertSame(inPairs(Huge, Huge, -Infinity, 0).sum(), scalar(-Infinity))
    assertSame(inPairs(Huge, Huge, Huge, Huge).mean(), scalar(Huge))
    assertSame(inPairs(Huge, -1, Huge, -1).mean(skip = -1), scalar(Huge))
    assertSame(inPairs(Huge, Double.NaN, Huge, Huge).mean(skip = Double.NaN), scalar(Huge))
    assert(inPairs(Huge, Double.NaN, Huge, -1).mean(skip = -1).toDouble.isNaN)
  }

  test("a column that overflows costs the others no digits") {
    val row = NDArray.of(Array(Huge, Double.MinPositiveValue), Shape.of(1, 2))
    assertSame(shard(row.broadcastTo(Seq(2, 2)), Seq(1, 1)).mean(axis = 0, keepdims = true), row)
  }

  test("a variance overflows only if its value does") {
    val x = NDArray.concat(Seq(NDArray.full(1000, 1e153), NDArray.full(1000, -1e153)))
    for (rows <- Seq(Seq(1000L, 1000L), Seq(700L, 600L, 700L), Seq.fill(20)(100L)))
      assertAlike(shard(x, rows).variance(), scalar(1e306))
    assertAlike(inPairs(2e154, -2e154, 0, 0, 0, 0, 0, 0).variance(), scalar(1e308))
    assertSame(inPairs(Huge, Huge, 0, 0, Huge, Huge, Huge, 0).variance(skip = 0), scalar(0))
    assertSame(inPairs(Huge, Huge, -Huge, -Huge).variance(), scalar(Infinity))
  }

  test("a mean of large integers is rounded once") {
    val x = NDArray(Long.MaxValue, 9L, -Long.MaxValue, 3L, -1L, 0L)
    assertSame(shard(x, Seq(2, 2, 2)).mean(skip = -1), scalar(12.0 / 5))
  }

  test("a variance of large integers keeps their low bits") {
    for (x <- largeIntegers; rows <- Seq(Seq(300L, 0L, 700L), Seq.fill(20)(50L)))
      assertAlike(shard(x, rows).variance(), scalar((1000 * 1000 - 1) / 12.0))
  }

  test("a histogram of large integers is that of one machine") {
    for (x <- largeIntegers) {
      val found = shard(x, Seq(300, 0, 700)).histogram(10)
      assertSame(found.counts, NDArray.full(10, 100))
      assertSame(found.edges, x.histogram(10).edges)
    }
  }
}
