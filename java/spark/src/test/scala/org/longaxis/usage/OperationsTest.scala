package org.longaxis.usage

import java.nio.file.Files

import org.longaxis.{DType, Shape, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** Each operation against the same one on a single machine. */
class OperationsTest extends ClusterSuite {
  private val shape = Shape.of(23, 3, 2)

  /** Enough shards that the executors merge them. */
  private val singleRows = Seq.fill(23)(1L)

  private def draws(dtype: DType) = NDArray.randint(shape, 0, 4, seed = 1).astype(dtype)

  /** The missing value fills a shard and a column. */
  private def withGaps(x: NDArray, missing: Operand) = {
    x(0 until 7) = missing
    x(::, 1, 0) = missing
    x(21, 2) = missing
    x
  }

  private def withNaNs = {
    val x = NDArray.uniform(shape, seed = 2)
    for (row <- Seq(9, 20, 22)) x(row, 1, 1) = Double.NaN
    x(7, 0, 0) = Double.PositiveInfinity
    x
  }

  private val inputs = Seq[(String, () => NDArray, Scalar)](
    ("int8 with ties", () => draws(DType.INT8), None),
    ("bool", () => draws(DType.BOOL), None),
    ("int64 whose sums wrap", () => NDArray.randint(shape, 1L << 61, 1L << 62, seed = 3), None),
    ("float16", () => NDArray.uniform(shape, dtype = DType.FLOAT16, seed = 4), None),
    ("float64 with NaNs", () => withNaNs, None),
    ("zeros of both signs", () => NDArray.zeros(shape).copysign(draws(DType.INT8) - 2), None),
    ("int8, skipping -1", () => withGaps(draws(DType.INT8), -1), -1),
    ("float32, skipping NaN", () => withGaps(draws(DType.FLOAT32), Double.NaN), Double.NaN),
    ("float64 with NaNs, skipping 0", () => withGaps(withNaNs, 0), 0),
    ("all missing", () => NDArray.full(shape, 9, DType.UINT8), 9)
  )

  for ((name, make, skip) <- inputs) {
    test(s"reductions of $name") {
      val x = make()
      val cases = Seq[(Axes, Boolean, ShardedArray)](
        (None, false, shard(x)),
        (0, true, shard(x, singleRows)),
        (Seq(-1, 0), false, shard(x))
      )
      for ((axis, keepdims, sharded) <- cases) {
        assertAlike(sharded.sum(axis, keepdims, skip), x.sum(axis, None, keepdims, skip))
        assertAlike(sharded.mean(axis, keepdims, skip), x.mean(axis, None, keepdims, skip))
        assertAlike(sharded.variance(axis, 1, keepdims, skip), x.variance(axis, 1, keepdims, skip))
        assertSame(sharded.min(axis, keepdims, skip), x.min(axis, keepdims, skip))
        assertSame(sharded.max(axis, keepdims, skip), x.max(axis, keepdims, skip))
        assertSame(sharded.argmin(axis, keepdims, skip), x.argmin(axis, keepdims, skip))
        assertSame(sharded.argmax(axis, keepdims, skip), x.argmax(axis, keepdims, skip))
      }
    }

    test(s"topk and cumsum of $name") {
      val x = make()
      val cases = Seq(
        (None, 120L, true, shard(x, singleRows)),
        (Some(0L), 9L, false, shard(x)),
        (Some(1L), 2L, true, shard(x))
      )
      for ((axis, k, flag, sharded) <- cases) {
        val (found, wanted) = (sharded.topk(k, axis, flag, skip), x.topk(k, axis, flag, skip))
        assertSame(found.values, wanted.values)
        assertSame(found.indices, wanted.indices)
        assertAlike(sharded.cumsum(axis, flag, skip).collect(), x.cumsum(axis, None, flag, skip))
      }
    }
  }

  test("a reduction within rows gives a result for every row") {
    val x = draws(DType.INT16)
    assertSame(shard(x).sum(axis = 1), x.sum(axis = 1))
    assertSame(shard(x).argmax(Seq(1, 2), keepdims = true), x.argmax(Seq(1, 2), keepdims = true))
  }

  test("float32 sums are rounded once, not in each shard") {
    val x = NDArray(16777216f, 1f, -16777216f, 1f)
    assertEquals(shard(x, Seq(2, 2)).sum().toDouble, 2.0)
    assertEquals(shard(x, Seq(2, 2)).cumsum().collect()(-1).toDouble, 2.0)
  }

  test("a variance loses no digits to a large mean") {
    for (rows <- Seq(Seq(7L, 16L), singleRows)) {
      val variance = shard(NDArray.arange(23) * 2.0 + 1e16, rows).variance()
      assertAlike(variance, NDArray(4 * 44.0).squeeze())
      assertEquals(shard(NDArray.full(23, 0.1), rows).variance().toDouble, 0.0)
    }
  }

  test("the partial results of all shards need not fit the driver") {
    val wide = ShardedArray.generate(context, Shape.of(80, 1L << 17), shardRows = 1) { (part, _) =>
      NDArray.ones(part, DType.INT8)
    }
    assertSame(wide.sum(axis = 0), NDArray.full(1L << 17, 80))
  }

  test("histograms count between the same edges") {
    val x = NDArray.normal(shape, dtype = DType.FLOAT32, seed = 5)
    val cases = Seq[(Operand, Scalar, Scalar)](
      (7, None, None),
      (4, -1, None),
      (3, -0.5, 2),
      (NDArray(-1.0, 0.0, 0.25, 9.0), None, None)
    )
    for (sharded <- Seq(shard(x), shard(x, singleRows)); (bins, low, high) <- cases) {
      val (found, wanted) = (sharded.histogram(bins, low, high), x.histogram(bins, low, high))
      assertSame(found.counts, wanted.counts)
      assertSame(found.edges, wanted.edges)
    }
  }

  test("a map may change the dtype and the rows' shape, and never meets an empty shard") {
    val x = draws(DType.INT8)
    val mapped = shard(x).map(part => part.sum(axis = 2) + part.max() * 0)
    assertEquals((mapped.shape, mapped.dtype), (Shape.of(23, 3), DType.INT64))
    assertSame(mapped.collect(), x.sum(axis = 2))
  }

  test("a function gets the local arrays as they were, and may read the sharded array's shape") {
    val x = draws(DType.FLOAT64)
    val sharded = shard(x)
    val means = x.mean(axis = 0)
    val wanted = (x - means) / x.size
    val centred = sharded.map(part => (part - means) / sharded.size)
    means.close()
    assertSame(centred.collect(), wanted)
    assertRefused("not its elements")(sharded.map(_ - sharded.mean()))
  }

  test("each shard knows its first row") {
    val sharded = shard(NDArray.zeros(23, DType.INT64))
    val numbered = sharded.mapWithOffset((part, offset) => NDArray.arange(part.size) + offset)
    assertSame(numbered.collect(), NDArray.arange(23))
    assertEquals(sharded.toRDD((_, offset) => offset).collect().toSeq, sharded.offsets.init)
  }

  test("flatMap changes the rows, and map refuses to") {
    val x = draws(DType.INT8)
    assertSame(shard(x).flatMap(part => part(part > 1)).collect(), x(x > 1))
    assertRefused("shard 1 has 7 rows", "flatMap")(shard(x).map(_.ravel()))
    val uneven = shard(x).map(part => if (part.shape.get(0) == 12) part(::, 0) else part)
    assertRefused("shard 4 is int8 of shape (12, 2)")(uneven.sum())
  }

  test("two arrays of the same sharding combine") {
    val (a, b) = (draws(DType.INT8), NDArray.uniform(Seq(23, 1, 2), seed = 6))
    val (left, right) = (shard(a), shard(b))
    assertSame(((left + right) * left / right - left).collect(), (a + b) * a / b - a)
    assertSame(left.zip(right)(_ > _).collect(), a > b)
    assertRefused("differ in rank")(left + shard(a(::, 0)))
  }

  test("a matrix multiplies a local vector") {
    val (matrix, vector) = (draws(DType.INT32).reshape(Seq(23, 6)), NDArray.arange(6))
    assertSame(shard(matrix).matmul(vector).collect(), matrix %*% vector)
    assertRefused("matmul", "(23,)")(shard(matrix(::, 0)).matmul(NDArray.arange(7)))
  }

  test("a slice follows NumPy's bounds") {
    val x = NDArray.arange(23)
    val bounds = Seq((0L, 23L), (3L, 9L), (7L, 8L), (-5L, 99L), (Long.MinValue, -20L), (9L, 2L))
    for ((start, stop) <- bounds)
      assertSame(shard(x).slice(start, stop).collect(), x(Slice.of(start, stop)))
    assertEquals(shard(x).slice(5, 21).argmax().toLong, 15L)
  }

  test("an array with no elements behaves as a local one") {
    val x = NDArray.zeros(Seq(0, 2), DType.FLOAT32)
    val sharded = shard(x, Seq(0, 0))
    assertSame(sharded.sum(axis = 0), x.sum(axis = 0))
    assertAlike(sharded.mean(), x.mean())
    assertSame(sharded.cumsum(axis = 0).collect(), x)
    assertSame(sharded.map(_ > 0).collect(), x > 0)
    assertSame(sharded.histogram().edges, x.histogram().edges)
    assertEquals(sharded.topk(0, axis = 0).indices.shape, x.shape)
    assertRefused("max")(sharded.max())
  }

  test("bad arguments are refused before any shard is computed") {
    val huge = ShardedArray.uniform(context, Shape.of(1L << 40, 2), seed = 1, shardRows = 1L << 38)
    assertRefused("sum: axis is 2", "has 2 axes")(huge.sum(axis = 2))
    assertRefused("more than once")(huge.mean(Seq(0, -2)))
    assertRefused("topk: k is 3")(huge.topk(3))
    assertRefused("(1099511627776, 2)", "spark.driver.maxResultSize")(huge.collect())
    assertRefused("raise shardRows")(
      ShardedArray.uniform(context, huge.shape, seed = 1, shardRows = 1)
    )
    assertRefused("bins is 0")(huge.histogram(0))
  }

  inFolder.test("every operation survives an executor that dies midway") { folder =>
    val (x, vector) = (NDArray.randint(Seq(23, 4), -50, 50, seed = 7), NDArray.arange(4))
    val trap = folder.resolve("trap").toFile
    def trapped(sharded: ShardedArray) = sharded.mapWithOffset { (part, offset) =>
      if (offset == 8 && trap.delete()) {
        // What a save leaves behind if it dies in the middle of a file.
        for (staging <- trap.getParentFile.listFiles if staging.getName.startsWith(".longaxis"))
          Files.createFile(staging.toPath.resolve("drafts/half-written"))
        Runtime.getRuntime.halt(1)
      }
      part
    }
    val doomed = trapped(shard(x))
    def survives(found: => NDArray, wanted: NDArray)(implicit at: munit.Location): Unit = {
      Cluster.awaitExecutors()
      Files.createFile(trap.toPath)
      assertAlike(found, wanted)
      assert(!trap.exists, "no executor died")
    }
    survives(doomed.sum(), x.sum())
    // Each death costs the start of a JVM, and these are gathered as a sum is.
    if (sys.env.get("LONGAXIS_TEST_EXHAUSTIVE").exists(_.nonEmpty)) {
      survives(doomed.mean(), x.mean())
      survives(doomed.variance(), x.variance())
      survives(doomed.min(), x.min())
      survives(doomed.max(), x.max())
      survives(doomed.argmin(), x.argmin())
      survives(doomed.argmax(), x.argmax())
      survives(doomed.topk(5, axis = 0).indices, x.topk(5, axis = 0).indices)
      survives(doomed.histogram(5, -50, 50).counts, x.histogram(5, -50, 50).counts)
      survives(doomed.cov(), x.cov())
    }
    survives(doomed.reshard(5).persist().collect(), x)
    survives(doomed.cumsum(axis = 0).collect(), x.cumsum(axis = 0))
    val secondPass = doomed.cumsum(axis = 0)
    survives(secondPass.collect(), x.cumsum(axis = 0))
    val products = (doomed * doomed).matmul(vector)
    survives(products.slice(2, 22).collect(), ((x * x) %*% vector)(2 until 22))
    val drawn = ShardedArray.randint(context, x.shape, -50, 50, seed = 7, shardRows = 4)
    survives(trapped(drawn).collect(), x)

    val saved = folder.resolve("saved")
    survives({ doomed.save(saved); ShardedArray.load(context, saved).collect() }, x)
    assertEquals((folder.toFile.list.length, saved.toFile.list.length), (1, doomed.shardCount + 1))
    survives(trapped(ShardedArray.load(context, saved)).collect(), x)
  }
}
