package org.longaxis.usage

import org.longaxis.{DType, Metric, QrMode, Statistic}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedSvd

/** Each analysis gives what it does on one machine, or what was planted. */
class AnalysesTest extends ClusterSuite {
  private def noise(rows: Long, columns: Long, seed: Int = 1) =
    NDArray.normal(Seq(rows, columns), seed = seed)
  private def counts = NDArray.randint(Seq(23, 4), -1, 4, DType.INT8, seed = 2)
  private def halves(x: NDArray) = shard(x, Seq(x.shape.get(0) - 9, 0, 9))

  test("cov loses no digits to a large mean") {
    val (floats, integers) = (noise(23, 4) + 1e9, counts.astype(DType.INT64) + (1L << 62))
    assertNear(shard(floats).cov(), floats.cov(), 1e-14)
    assertNear(shard(integers).cov(correction = 0), counts.cov(correction = 0), 1e-14)
  }

  test("small negative int64 values keep their digits, and no shard overflows float32") {
    val small = shard(NDArray(-1L, 0L, 0L), Seq(3))
    for (found <- Seq(small.variance(), small.cov(correction = 0)))
      assertEqualsDouble(found.toDouble, 2.0 / 9, 1e-16)
    val huge = NDArray(3e19f, -3e19f).pad(0, 98)
    assertAlike(shard(huge, Seq(2, 98)).cov(), huge.cov())
  }

  test("cov has the dtype and the shape of the local one") {
    val narrow = noise(23, 3).astype(DType.FLOAT16)
    assertNear(halves(narrow).cov(), narrow.cov(), 1e-6)
    assertNear(halves(counts(::, 0)).cov(), counts(::, 0).cov(), 1e-14)
    assertSame(halves(counts).slice(0, 0).cov().isnan(), NDArray.ones(Seq(4, 4), DType.BOOL))
    assertRefused("cov: the shape is (23, 2, 2)")(halves(counts.reshape(Seq(23, 2, 2))).cov())
  }

  test("with skip, each pair of columns uses the rows that both have") {
    assertNear(shard(counts).cov(skip = -1), counts.cov(skip = -1), 1e-14)
    val x = (counts < 1).where(Double.NaN, noise(23, 4) + 1e6)
    x(5, ::) = NDArray(Double.PositiveInfinity, Double.NaN, 1e6, 1e6)
    val expected = x.cov(skip = Double.NaN)
    assert(expected(0, 1).isfinite().toBoolean && expected(0, 2).isnan().toBoolean)
    assertNear(shard(x).cov(skip = Double.NaN), expected, 1e-13)
  }

  test("reduceBy gives each statistic, with groups that some shards or all lack") {
    val keys = NDArray.randint(23, 0, 3, DType.INT16, seed = 3) * 2
    val floats = (noise(23, 2) + 1e6).astype(DType.FLOAT32)
    val shardedKeys = halves(keys).persist()
    val cases = Seq[(NDArray, Scalar)](counts -> -1, floats -> None)
    for ((x, skip) <- cases; sharded = shard(x, Seq(2, 0, 21)); op <- Statistic.values)
      assertAlike(
        sharded.reduceBy(shardedKeys, op, 6, skip, 1),
        x.reduceBy(keys, op, 6, skip = skip, correction = 1)
      )
  }

  test("reduceBy is exact for long integers, finds the groups, and refuses bad keys") {
    val keys = NDArray.arange(23) % 2
    val x = counts.astype(DType.INT64) + (keys.expandDims(1) * 2 - 1) * (1L << 62)
    val (sharded, shardedKeys) = (halves(x), halves(keys))
    assertAlike(sharded.reduceBy(shardedKeys, Statistic.VAR), counts.reduceBy(keys, Statistic.VAR))
    assertAlike(sharded.reduceBy(shardedKeys, Statistic.MEAN), x.reduceBy(keys, Statistic.MEAN))
    assertRefused("reduce_by")(sharded.reduceBy(shardedKeys, Statistic.SUM, groups = 1))
    assertRefused("keys has shape (23, 4)")(sharded.reduceBy(sharded, Statistic.SUM))
    assertRefused("number of rows")(sharded.reduceBy(shardedKeys.slice(1, 23), Statistic.SUM))
  }

  test("nearest gives global indices, with ties to the lowest") {
    val (points, queries) = (shard(counts), counts(0 until 5) + 1)
    for (metric <- Metric.values) {
      val found = points.nearest(queries, 9, metric)
      val expected = queries.nearest(counts, 9, metric)
      assertSame(found.indices, expected.indices)
      assertSame(found.distances, expected.distances)
    }
    assertRefused("k is 24, but there are 23 points")(points.nearest(queries, 24))
    assertRefused("equally long")(points.nearest(queries(::, 0 until 2), 1))
  }

  test("nearest orders float32 distances that round alike, and leaves out NaN") {
    val points = NDArray(1f, 2e-5f, Float.NaN, 0f, 1f, 1e-5f).reshape(Seq(3, 2))
    val found = shard(points, Seq(1, 1, 1)).nearest(NDArray(0f, 0f), 3)
    assertSame(found.indices, NDArray(2L, 0L, -1L))
    assertAlike(found.distances, NDArray(1f, 1f, Float.NaN))
  }

  /** A matrix with these singular values, and its right vectors. */
  private def planted(rows: Long, columns: Long, values: Seq[Double]) = {
    def basis(length: Long, seed: Int) =
      noise(length, values.length.toLong, seed).qr(QrMode.REDUCED).q
    val right = basis(columns, 5).transpose()
    ((basis(rows, 4) * NDArray.of(values.toArray)) %*% right, right)
  }

  private def assertPlanted(parts: ShardedSvd, x: NDArray, values: Seq[Double], right: NDArray) = {
    val k = parts.s.size
    for ((got, value) <- parts.s.toArray[Double].zip(values))
      assertEqualsDouble(got, value, 1e-8 * value + 1e-14 * values.head)
    assertNear((parts.vt * right(0L until k)).sum(axis = 1).abs(), NDArray.ones(k), 1e-8)
    assertSame(parts.vt.max(axis = 1), parts.vt.abs().max(axis = 1))
    assertNear(parts.u.collect() * parts.s, x %*% parts.vt.transpose(), 1e-14)
  }

  for ((method, columns) <- Seq("directly" -> 30L, "by iteration" -> 2100L)) {
    test(s"truncatedSvd finds singular values of very different sizes $method") {
      val values = Seq(1e3, 900, 1e-2, 1e-6, 1e-7, 1e-9)
      val (x, right) = planted(40, columns, values)
      assertPlanted(halves(x).truncatedSvd(4), x, values, right)
    }

    test(s"truncatedSvd takes a low rank and any scale $method, and refuses NaN") {
      for (scale <- Seq(1e200, 1e-200)) {
        val (x, _) = planted(20, columns, Seq(2 * scale, scale))
        val parts = halves(x).truncatedSvd(3)
        assertNear(parts.s, NDArray(2 * scale, scale, 0), 1e-14)
        assertNear((parts.u.collect() * parts.s) %*% parts.vt, x, 1e-13)
      }
      val zeros = NDArray.zeros(Seq(20, columns))
      assertSame(halves(zeros).truncatedSvd(2).u.collect(), NDArray.zeros(Seq(20, 2)))
      assertRefused("x holds NaN")(halves(zeros / 0).truncatedSvd(2))
    }
  }

  test("the left vectors of float32 are orthonormal, even for values that are its rounding") {
    val u = halves(planted(40, 8, Seq(2, 1))._1.astype(DType.FLOAT32)).truncatedSvd(4).u.collect()
    assertNear(u.transpose() %*% u, NDArray.eye(4, dtype = DType.FLOAT32), 1e-6)
  }

  test("truncatedSvd restarts among crowded values, and says when it has not converged") {
    val x = noise(150, 2100).astype(DType.FLOAT32)
    val sharded = halves(x).persist()
    assertNear(sharded.truncatedSvd(3, tolerance = 1e-3).s, x.svdvals()(0 until 3), 1e-4)
    assertRefused("not converged after")(sharded.truncatedSvd(3, maxIterations = 2))
    assertRefused("k is 151", "has 150 singular values")(sharded.truncatedSvd(151))
    assertRefused("tolerance is 2")(sharded.truncatedSvd(1, tolerance = 2))
    assertEquals(sharded.truncatedSvd(0).u.collect().shape.toString, "(150, 0)")
  }
}
