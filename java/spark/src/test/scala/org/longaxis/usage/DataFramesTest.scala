package org.longaxis.usage

import java.nio.file.Files

import org.apache.spark.ml.linalg.{Vector => MlVector, Vectors}
import org.apache.spark.sql.{DataFrame, Row}
import org.apache.spark.sql.functions.{col, udf}
import org.longaxis.{DType, MissingCode, Shape, Statistic}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray.fromDataFrame

class DataFramesTest extends ClusterSuite {
  private def spark = Cluster.session

  /** Of ids from 0, in three partitions. */
  private def table(rows: Long, columns: String*): DataFrame =
    spark.range(0, rows, 1, 3).selectExpr(columns: _*)

  private def cells(frame: DataFrame): Seq[Seq[Any]] = frame.collect().toSeq.map(_.toSeq)

  inFolder.test("Parquet goes through a PCA and back, with its ids") { folder =>
    val file = folder.resolve("points.parquet").toString
    val features = "transform(sequence(1, 6), j -> sin(id * j) * j + 100) features"
    val people = table(500, "concat('person ', id) name", features)
    people.write.parquet(file)
    val read = spark.read.schema(people.schema).parquet(file)
    val x = fromDataFrame(read.repartition(4), "features", id = "name")
    val means = x.mean(axis = 0)
    val parts = x.map(_ - means).truncatedSvd(2)
    val s = parts.s
    val scores = parts.u.map(_ * s).toDataFrame(spark, Seq("pc1", "pc2"))

    val j = NDArray.arange(1, 7)
    val local = (NDArray.arange(500).expandDims(1) * j).sin() * j + 100
    val expected = (local - local.mean(axis = 0)).truncatedSvd(2)
    val byName = scores.collect().map(row => row.getString(0) -> row).toMap
    assertEquals(scores.columns.toSeq, Seq("name", "pc1", "pc2"))
    val inOrder = Array.tabulate(1000)(i => byName(s"person ${i / 2}").getDouble(1 + i % 2))
    assertNear(NDArray.of(inOrder, Shape.of(500, 2)), expected.u * expected.s, 1e-12)
    assertNear(parts.vt, expected.vt, 1e-12)
  }

  test("numbers, arrays and vectors of both kinds stand side by side") {
    val vector = udf { (id: Long) =>
      if (id == 0) Vectors.dense(1, 2, 3) else Vectors.sparse(3, Array(1), Array(9.0))
    }
    val frame = table(2, "id", "id > 0 `a.b`", "array(1.5, id) pair")
    val x = fromDataFrame(frame.withColumn("v", vector(col("id"))))
    assertSame(x.collect().ravel(), NDArray(0, 0, 1.5, 0, 1, 2, 3, 1, 1, 1.5, 1, 0, 9, 0))
    val back = x.toDataFrame(spark, "v", vectors = true).collect().map(_.getAs[MlVector](0))
    assertEquals(back.last, Vectors.dense(1, 1, 1.5, 1, 0, 9, 0))
  }

  test("the dtype is the columns' common one, and a lone name gives a vector") {
    val odd = (1L << 53) + 1
    val frame = table(3, "id > 0 b", "tinyint(id) t", "int(id) i", "float(id) f", s"id + $odd l")
    val cases =
      Seq("b" -> DType.BOOL, "bt" -> DType.INT8, "tf" -> DType.FLOAT32, "if" -> DType.FLOAT64)
    for ((names, dtype) <- cases) {
      val x = fromDataFrame(frame, names.map(_.toString))
      assertEquals((x.dtype, x.shape), (dtype, Shape.of(3, names.length.toLong)))
    }
    assertSame(fromDataFrame(frame, "l").collect(), NDArray.arange(3) + odd)
  }

  test("a null becomes NaN, the stated code or an error") {
    val frame = table(3, "id", "nullif(id, 1) n", "if(id = 0, null, array(id, nullif(id, 2))) pair")
    val floats = fromDataFrame(frame.selectExpr("float(n)", "cast(pair as array<float>)"))
    val nan = Float.NaN
    assertAlike(floats.collect().ravel(), NDArray(0f, nan, nan, nan, 1f, 1f, 2f, 2f, nan))
    assertRefused("column n has a null", "pass missing")(fromDataFrame(frame, "n"))
    assertRefused("column n holds 2")(fromDataFrame(frame, "n", missing = 2))
    assertRefused("missing is 128")(fromDataFrame(table(1, "true"), missing = 128))

    val coded = fromDataFrame(frame, id = "id", missing = -1)
    assertSame(coded.collect().ravel(), NDArray(0L, -1L, -1L, -1L, 1L, 1L, 2L, 2L, -1L))
    assertEquals(MissingCode.of(coded.collect().asJava).get.value, -1L)
    assertEquals(
      cells(coded.toDataFrame(spark, Seq("a", "b", "c"))),
      Seq[Seq[Any]](Seq(0L, 0L, null, null), Seq(1L, null, 1L, 1L), Seq(2L, 2L, 2L, null))
    )
  }

  test("a column that is no block of numbers is named") {
    assertRefused("column s is string")(fromDataFrame(table(3, "'1' s")))
    assertRefused("column a has 2 numbers in one row, but 1 in the first") {
      fromDataFrame(table(2, "sequence(0, id) a"))
    }
    assertRefused("column a has no value")(fromDataFrame(table(0, "array(id) a")))
    assertRefused("limit is 1024")(fromDataFrame(table(1, "id", "space(2000) s"), id = "s"))
    assertEquals(fromDataFrame(table(0, "id", "id x"), id = "id").toDataFrame(spark).count(), 0L)
  }

  test("ids of unequal lengths follow their rows through slices, scans and other shards") {
    val frame = table(30000, "nullif(repeat(string(id), id % 9), '') name", "int(id) n")
    val x = fromDataFrame(frame, "n", id = "name", shardRows = 7001)
    assertEquals(x.offsets, Vector(0L, 7001, 14002, 21003, 28004, 30000))
    val moved = x.slice(5, -5).reshard(20000).persist().map(_ * 0 + 1).cumsum().toDataFrame(spark)
    val expected = (5 until 29995).map { id =>
      Row(Option.when(id % 9 > 0)(id.toString * (id % 9)).orNull, id - 4L)
    }
    assert(moved.collect().toSeq == expected)
    assertRefused("two columns would be named NAME")(x.toDataFrame(spark, "NAME"))
  }

  test("an id is found as Spark finds a column, and comes back with the same bits") {
    val key = "struct(string(unhex('FF00')) s, timestamp_micros(-12219724800000000) t) key"
    val x = fromDataFrame(table(1, key, "id"), id = "KEY")
    assertEquals(x.shape, Shape.of(1, 1))
    val back = x.toDataFrame(spark).selectExpr("hex(key.s)", "unix_micros(key.t)")
    assertEquals(cells(back), Seq(Seq[Any]("FF00", -12219724800000000L)))
  }

  test("each dtype becomes a type that holds its values") {
    def first(value: Scalar, dtype: DType) =
      shard(NDArray.full(Seq(1, 1), value, dtype), Seq(1)).toDataFrame(spark).first().getSeq[Any](0)
    assertEquals(first(255, DType.UINT8), Seq[Any](255.toShort))
    assertEquals(first(0.5, DType.BFLOAT16), Seq[Any](0.5f))
    val most = (BigInt(1) << 64) - 1
    assertEquals(first(most, DType.UINT64), Seq[Any](new java.math.BigDecimal(most.bigInteger)))
  }

  test("two readings combine only if their rows are known to agree") {
    val frame = table(6, "id", "id x", "id % 2 odd")
    val (x, keys) = (fromDataFrame(frame, "x", id = "id"), fromDataFrame(frame, "odd"))
    assertSame(x.reduceBy(keys, Statistic.SUM), NDArray(6L, 9L))
    assertEquals((keys + x).toDataFrame(spark).columns.toSeq, Seq("id", "values"))
    assertSame((x.slice(1, 6) - x.slice(0, 5)).collect(), NDArray.ones(5, DType.INT64))

    val falling = frame.orderBy(col("id").desc)
    assertRefused("row 0 has different ids")(x + fromDataFrame(falling, "x", id = "id"))
    assertRefused("give both an id")(fromDataFrame(falling, "x") + fromDataFrame(falling, "odd"))
    assertRefused("give both an id")(x + fromDataFrame(frame.sortWithinPartitions("odd"), "x"))
  }

  inFolder.test("other rows at a second reading are refused, and persist needs none") { folder =>
    val flag = folder.resolve("flag").toFile
    val value = udf((id: Long) => if (flag.exists) -id else id)
    val x = fromDataFrame(table(3, "id").withColumn("v", value(col("id"))), "v", id = "id")
    Files.createFile(flag.toPath)
    val doubled = x.map(_ * 2).persist()
    assertEquals(doubled.sum().toLong, 6L)
    x.unpersist()
    assertEquals(cells(doubled.toDataFrame(spark)).last, Seq[Any](2L, 4L))
    assertRefused("of the DataFrame no longer has the rows")(x.sum())
  }
}
