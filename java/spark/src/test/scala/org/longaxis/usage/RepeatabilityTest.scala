package org.longaxis.usage

import java.nio.ByteBuffer
import java.nio.channels.FileChannel
import java.nio.file.{Files, Path, StandardOpenOption}

import scala.util.Using

import org.longaxis.{DType, Longaxis, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** Every job sees the same elements, or fails. */
class RepeatabilityTest extends ClusterSuite {
  private def numbers = NDArray.arange(12)
  private def shuffled = context.range(0, 400000, numSlices = 8).repartition(3)

  private def dropStoredShards(): Unit =
    context.getPersistentRDDs.values.foreach(_.unpersist(blocking = true))

  test("a position means the same element in every job after a shuffle") {
    val x = ShardedArray.fromRDD(shuffled.mapPartitions(all => Iterator(NDArray.of(all.toArray))))
    for (_ <- 1 to 8) {
      val best = x.argmax().toLong
      assertSame(x.slice(best, best + 1).collect(), NDArray(399999L))
    }
    assertSame(x.collect().sort(), NDArray.arange(400000))
  }

  test("shuffled shards come back whole, however long or empty") {
    val rows = context.parallelize(Seq(0 -> 400000L, 2 -> 0L, 3 -> 2L, 3 -> 2L))
    val arrays = rows.partitionBy(new org.apache.spark.HashPartitioner(4)).map { case (_, count) =>
      NDArray.arange(3 * count).reshape(Seq(3, count)).transpose()
    }
    val x = ShardedArray.fromRDD(arrays)
    assertEquals(x.offsets, Vector(0L, 400000L, 400000L, 400000L, 400004L))
    assertSame(x.slice(0, -4).collect(), NDArray.arange(1200000).reshape(Seq(3, -1)).transpose())
    assertSame((x + x).slice(-2, 400004).collect().ravel(), NDArray(0L, 4L, 8L, 2L, 6L, 10L))
  }

  test("a sorted RDD keeps its order, even if the stored shards are lost") {
    val sorted = context.range(0, 12, numSlices = 4).sortBy(-_, numPartitions = 3)
    val x = ShardedArray.fromRDD(sorted.map(NDArray(_)))
    assertSame(x.collect(), 11 - numbers)
    dropStoredShards()
    assertSame(x.collect(), 11 - numbers)
  }

  inFolder.test("a partition that comes again in another order is refused") { folder =>
    val flag = folder.resolve("flag").toFile
    val steady = context.range(0, 4, numSlices = 1)
    for (source <- Seq(steady, steady.repartition(1))) {
      val arrays = source.mapPartitions { all =>
        (if (flag.exists) all.toSeq.reverseIterator else all).map(NDArray(_))
      }
      val x = ShardedArray.fromRDD(arrays)
      Files.createFile(flag.toPath)
      dropStoredShards()
      assertRefused("partition 0 of the RDD no longer has the elements")(x.argmax())
      Files.delete(flag.toPath)
    }
  }

  test("random operators without a seed give a shard the same values in every job") {
    def zeros = ShardedArray.generate(context, Shape.of(12), 4)((part, _) => NDArray.zeros(part))
    val noisy = (x: NDArray) => x + NDArray.normal(x.shape) - NDArray.normal(x.shape)
    val sources = Seq(
      ShardedArray.generate(context, Shape.of(12), 4)((part, _) => NDArray.uniform(part)),
      ShardedArray.fromRDD(context.parallelize(1 to 3, 3).map(_ => NDArray.uniform(4))),
      zeros.map(noisy),
      zeros.map(noisy),
      zeros.map(noisy).map(_.shuffle()),
      zeros.flatMap(noisy),
      zeros.zip(zeros)((a, b) => noisy(a + b))
    )
    val drawn = sources.map(_.collect())
    for ((x, values) <- sources.zip(drawn)) assertSame(x.collect(), values)
    assertEquals(drawn.flatMap(_.toArray[Double]).distinct.length, 12 * sources.length)

    val plain = zeros.toRDD((x, _) => noisy(x)(0).toDouble)
    assertEquals(plain.collect().toSeq, plain.collect().toSeq)
  }

  test("a function that sets the seed itself decides its values") {
    def drawn = ShardedArray.generate(context, Shape.of(12), 4) { (part, offset) =>
      Longaxis.seed(offset)
      NDArray.uniform(part)
    }
    assertSame(drawn.collect(), drawn.collect())
  }

  private val changes = Seq[(String, Path => Unit)](
    "replaced" -> (file => ArrayFiles.save(file, ArrayFiles.load(file) + 1)),
    "rewritten" -> Rewrite.lastByte,
    "rewritten, with its old time put back" -> { file =>
      val time = Files.getLastModifiedTime(file)
      Rewrite.lastByte(file)
      Files.setLastModifiedTime(file, time): Unit
    }
  )

  for ((name, change) <- changes)
    inFolder.test(s"a source file that is $name between jobs is named") { folder =>
      val (file, saved) = (folder.resolve("x.npy"), folder.resolve("saved"))
      ArrayFiles.save(file, numbers)
      shard(numbers, Seq(5, 7)).save(saved)
      val cases = Seq(file -> file, folder -> file, saved -> saved.resolve("part-000001.npy"))
      for ((source, changed) <- cases) {
        val x = ShardedArray.load(context, source)
        assertEquals(x.argmin().toLong, 0L)
        change(changed)
        assertRefused(s"$changed has changed since it was loaded")(x.argmin())
      }
    }

  inFolder.test("a write through a mapping that was open before the load is noticed") { folder =>
    val kind = Files.getFileStore(folder).`type`
    assume(Set("ext4", "xfs", "btrfs")(kind), s"$kind may not record the time of such a write")
    val file = folder.resolve("x.npy")
    Using.resource(ArrayFiles.create(file, Shape.of(12), DType.INT8)) { mapped =>
      mapped(0) = 1
      val x = ShardedArray.load(context, file)
      assertEquals(x.sum().toLong, 1L)
      mapped(0) = 2
      assertRefused(s"$file has changed")(x.sum())
    }
  }

  inFolder.test("a file that is rewritten while a task reads it is named") { folder =>
    val file = folder.resolve("x.npy").toFile
    ArrayFiles.save(file.toPath, numbers)
    val sums = ShardedArray.load(context, file.toPath).toRDD { (x, _) =>
      Rewrite.lastByte(file.toPath)
      x.sum().toLong
    }
    assertRefused(s"$file has changed")(sums.collect())
  }
}

private object Rewrite {
  def lastByte(file: Path): Unit =
    Using.resource(FileChannel.open(file, StandardOpenOption.WRITE)) { channel =>
      channel.write(ByteBuffer.wrap(Array[Byte](1)), channel.size - 1): Unit
    }
}
