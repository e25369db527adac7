package org.longaxis.usage

import java.nio.file.{Files, Path}

import scala.jdk.OptionConverters._

import org.longaxis.{DType, MissingCode, Order, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

class SourcesTest extends ClusterSuite {
  private val shape = Shape.of(23, 3)
  private def numbers = NDArray.arange(69).reshape(shape)
  private def namesIn(folder: Path) = folder.toFile.list().toSeq.sorted

  test("random values do not depend on the sharding") {
    for (rows <- Seq(0L, 1L, 5L)) {
      assertSame(
        ShardedArray.uniform(context, shape, -1, 2, DType.FLOAT16, 7, rows).collect(),
        NDArray.uniform(shape, -1, 2, DType.FLOAT16, seed = 7)
      )
      assertSame(
        ShardedArray.normal(context, shape, seed = 7, shardRows = rows).collect(),
        NDArray.normal(shape, seed = 7)
      )
      assertSame(
        ShardedArray.randint(context, shape, 0, 1L << 60, seed = 7, shardRows = rows).collect(),
        NDArray.randint(shape, 0, 1L << 60, seed = 7)
      )
    }
  }

  test("a partition may hold several arrays, or none") {
    val rows = context.parallelize(0 to 5, 3).filter(_ / 2 != 1)
    val sharded = ShardedArray.fromRDD(rows.map(NDArray.full(Seq(1), _)))
    assertEquals(sharded.offsets, Vector(0L, 2L, 2L, 4L))
    assertSame(sharded.collect(), NDArray(0L, 1L, 4L, 5L))
    assertRefused("no arrays")(ShardedArray.fromRDD(context.emptyRDD))
  }

  test("the partition with another type is named") {
    val arrays = context.parallelize(0 to 2, 3).map(i => NDArray.zeros(Seq(2, 1 + i / 2)))
    assertRefused("shard 2 is float64 of shape (2, 2)")(ShardedArray.fromRDD(arrays))
  }

  test("arrays in Spark's cache outlive the task that made them") {
    // A lone partition is read where it is cached, so Kryo need not know its arrays.
    val cached = context.parallelize(0 to 3, 1).map(NDArray.full(Seq(5), _)).cache()
    val sharded = ShardedArray.fromRDD(cached.map(identity))
    for (_ <- 1 to 3) assertEquals(sharded.map(x => x.add(1, out = x)).sum().toLong, 50L)
    cached.unpersist(blocking = true)
  }

  inFolder.test("one file is cut into shards, in either order") { folder =>
    for (order <- Order.values) {
      ArrayFiles.save(folder.resolve("x.npy"), numbers.copy(order))
      val sharded = ShardedArray.load(context, folder.resolve("x.npy"), shardRows = 10)
      assertEquals(sharded.offsets, Vector(0L, 10L, 20L, 23L))
      assertSame(sharded.collect(), numbers)
    }
  }

  private def coded(x: NDArray, value: Long) =
    NDArray.fromJava(new MissingCode(value, false).on(x.asJava))

  private def codeOf(x: NDArray) = MissingCode.of(x.asJava).toScala.map(_.value)

  inFolder.test("shards are saved and collected with the code of their source") { folder =>
    val file = folder.resolve("x.npy")
    ArrayFiles.save(file, coded(numbers, -1))
    val sources = Map(
      "loaded" -> ShardedArray.load(context, file, shardRows = 10).slice(5, 23),
      "shipped" -> shard(ArrayFiles.load(file), Seq(10, 0, 13))
    )
    for ((name, sharded) <- sources) {
      assertEquals(codeOf(sharded.collect()), Some(-1L), name)
      sharded.save(folder.resolve(name))
      val parts = namesIn(folder.resolve(name)).filter(_.endsWith(".npy"))
      val saved = parts.map(part => ArrayFiles.load(folder.resolve(s"$name/$part")))
      val codes = saved.filter(_.size > 0).map(codeOf)
      assert(codes.length > 1, name)
      assertEquals(codes.distinct, Seq(Some(-1L)), name)
    }
  }

  inFolder.test("shards that differ in their codes are collected with none") { folder =>
    ArrayFiles.save(folder.resolve("1.npy"), coded(numbers, -1))
    ArrayFiles.save(folder.resolve("2.npy"), coded(numbers, -2))
    assertEquals(codeOf(ShardedArray.load(context, folder).collect()), None)
  }

  inFolder.test("a folder's files are joined in the order of their numbers") { folder =>
    ArrayFiles.save(folder.resolve("chr10.npy"), numbers(9 until 23))
    ArrayFiles.save(folder.resolve("chr2.NPY"), numbers(4 until 9))
    ArrayFiles.save(folder.resolve("chr1.npy"), numbers(0 until 4))
    for (stray <- Seq("._chr1.npy", "README")) Files.writeString(folder.resolve(stray), "text")
    assertSame(ShardedArray.load(context, folder).collect(), numbers)

    ArrayFiles.save(folder.resolve("chr3.npy"), numbers.astype(DType.INT8))
    assertRefused("chr3.npy is int8", "chr1.npy is int64")(ShardedArray.load(context, folder))
  }

  inFolder.test("a saved array comes back with its shards") { folder =>
    val (sharded, saved) = (shard(numbers), folder.resolve("x"))
    sharded.save(saved)
    assertEquals(namesIn(folder), Seq("x"))
    assertEquals(namesIn(saved), "_shards.json" +: (0 to 6).map(i => s"part-00000$i.npy"))
    assertSame(ArrayFiles.load(saved.resolve("part-000004.npy")), numbers(8 until 20))
    assertSame((ShardedArray.load(context, saved) + sharded).collect(), numbers * 2)
    assertSame(ShardedArray.load(context, saved, shardRows = 5).collect(), numbers)
    assertRefused(saved.toString, "replaces nothing")(sharded.save(saved))
  }

  inFolder.test("a folder of format version 1 opens") { folder =>
    val manifest = """{"version": 1, "dtype": "int64", "row_shape": [3], "rows": [23]}"""
    Files.writeString(folder.resolve("_shards.json"), manifest)
    ArrayFiles.save(folder.resolve("part-000000.npy"), numbers)
    assertSame(ShardedArray.load(context, folder).collect(), numbers)

    val faults = Seq(("1", "3", "version 3"), ("23", "-1", "'rows'"), ("}", "", "JSON"))
    for ((good, bad, words) <- faults) {
      Files.writeString(folder.resolve("_shards.json"), manifest.replace(good, bad))
      assertRefused("_shards.json", words)(ShardedArray.load(context, folder))
    }
  }

  inFolder.test("a folder of format version 2 opens, unless it names a file outside") { folder =>
    val saved = Files.createDirectories(folder.resolve("x/inner")).getParent
    def loadNaming(files: String) = {
      val layout = """"dtype": "int64", "row_shape": [3], "rows": [23]"""
      Files.writeString(saved.resolve("_shards.json"), s"""{"version": 2, $layout, $files}""")
      ShardedArray.load(context, saved)
    }
    for (name <- Seq("x/inner/a.npy.7", "a.npy")) ArrayFiles.save(folder.resolve(name), numbers)
    assertSame(loadNaming(""""files": ["inner/a.npy.7"]""").collect(), numbers)
    for (name <- Seq("../a.npy", "inner/../../a.npy", s"$folder/a.npy", "file:a.npy", ""))
      assertRefused("_shards.json", "inside its folder")(loadNaming(s""""files": ["$name"]"""))
    assertRefused("_shards.json", "not as many files")(loadNaming(""""files": []"""))
  }

  inFolder.test("a save that fails leaves nothing") { folder =>
    val failing = shard(numbers).mapWithOffset((x, row) => if (row < 20) x else sys.error("no"))
    intercept[org.apache.spark.SparkException](failing.save(folder.resolve("x")))
    assertEquals(namesIn(folder), Nil)
  }

  inFolder.test("a missing or mismatched shard is named, at the load and after it") { folder =>
    val saved = folder.resolve("x")
    shard(numbers).save(saved)
    val earlier = ShardedArray.load(context, saved)
    def assertNamed(fault: String) = {
      assertRefused("part-000005.npy", fault)(ShardedArray.load(context, saved))
      assertRefused("part-000005.npy", fault)(earlier.sum())
    }
    ArrayFiles.save(saved.resolve("part-000005.npy"), numbers(0 until 2))
    assertNamed("must be int64 of shape (3, 3)")
    Files.delete(saved.resolve("part-000005.npy"))
    assertNamed("No such file")
  }

  inFolder.test("a file past 2^32 elements gives global indices") { folder =>
    val (file, size) = (folder.resolve("x.npy"), (1L << 32) + 9)
    scoped {
      val x = ArrayFiles.create(file, Shape.of(size), DType.INT8)
      for ((position, value) <- Seq((5L, 3), (size - 4, 7), (size - 3, -2))) x(position) = value
    }
    val x = ShardedArray.load(context, file, shardRows = 1L << 27)
    assertEquals((x.argmax().toLong, x.argmin().toLong, x.sum().toLong), (size - 4, size - 3, 8L))
    assertSame(x.topk(2).indices, NDArray(size - 4, 5L))
    assertAlike(x.variance(), NDArray((62.0 - 64.0 / size) / size).squeeze())
    assertEquals(x.mean().toDouble, 8.0 / size)
    assertSame(x.histogram(2, -2, 8).counts, NDArray(size - 2, 2L))
    assertSame(x.cumsum().slice(size - 5, size - 2).collect(), NDArray(3L, 10L, 8L))
  }
}
