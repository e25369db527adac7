package org.longaxis.usage

import java.io.RandomAccessFile
import java.nio.charset.StandardCharsets.ISO_8859_1
import java.nio.file.{Files, Path}

import scala.jdk.OptionConverters._
import scala.util.Using

import org.apache.spark.rdd.RDD
import org.longaxis.{DType, MissingCode, Order, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray
import org.longaxis.usage.ObjectStore.url

class HadoopSourcesTest extends ClusterSuite {
  private def numbers = NDArray.arange(138, dtype = DType.INT16).reshape(Shape.of(23, 3, 2))

  /** A sparse file of int8 zeros, in version 2 of the format. Its elements start at byte 128. */
  private def writeZeros(file: Path, rows: Long, columns: Long, fortran: String)(
      others: (Long, Int)*
  ): Unit = Using.resource(new RandomAccessFile(file.toFile, "rw")) { out =>
    val text = s"{'descr': '|i1', 'fortran_order': $fortran, 'shape': ($rows, $columns)}"
    out.write(Array(0x93, 'N', 'U', 'M', 'P', 'Y', 2, 0, 116, 0, 0, 0).map(_.toByte))
    out.write((text.padTo(115, ' ') + "\n").getBytes(ISO_8859_1))
    out.setLength(128 + rows * columns)
    for ((position, value) <- others) {
      out.seek(128 + position)
      out.write(value)
    }
  }

  inFolder.test("a file is cut into shards, in either order and with its code") { folder =>
    val (file, code) = (folder.resolve("a: b%20.npy"), new MissingCode(-1, false))
    for (order <- Order.values) {
      ArrayFiles.save(file, NDArray.fromJava(code.on(numbers.copy(order).asJava)))
      val sharded = ShardedArray.load(context, url(folder), shardRows = 10)
      assertEquals(sharded.offsets, Vector(0L, 10L, 20L, 23L))
      val found = sharded.collect()
      assertSame(found, numbers)
      assertEquals(MissingCode.of(found.asJava).toScala, Some(code))
    }
  }

  inFolder.test("the short columns of a file that is longer than the buffer are read") { folder =>
    val (file, shape) = (folder.resolve("x.npy"), Shape.of(30000, 40))
    ArrayFiles.save(file, NDArray.arange(shape.size).reshape(shape).transpose())
    val last = ShardedArray.load(context, url(file), shardRows = 39).slice(39, 40)
    assertSame(last.collect().ravel(), NDArray.arange(30000) * 40 + 39)
  }

  inFolder.test("a task reads only its rows, past 2^32 elements, near their hosts") { folder =>
    val (file, rows) = (folder.resolve("x.npy"), (1L << 31) + (5 << 20))
    val cases = Seq(
      ("False", Seq(2 * rows - 6 -> 7, 2 * rows - 1 -> -2), Seq("127.0.1.4")),
      ("True", Seq(rows - 3 -> 7, 2 * rows - 1 -> -2), Nil)
    )
    for ((fortran, values, hosts) <- cases) {
      Files.deleteIfExists(file)
      writeZeros(file, rows, 2, fortran)(values: _*)
      val last = ShardedArray.load(context, url(file)).slice(1L << 31, rows)
      val expected = NDArray.of(Array[Byte](7, 0, 0, 0, 0, -2), Shape.of(3, 2))
      assertSame(last.slice(-3, rows).collect(), expected)
      assertEquals(Counting.inTasks(last)(() => ObjectStore.bytesRead), Seq(10L << 20))

      def ancestors(rdd: RDD[_]): Seq[RDD[_]] =
        rdd +: rdd.dependencies.flatMap(parent => ancestors(parent.rdd))
      val lineage = ancestors(last.toRDD((_, offset) => offset))
      val preferred = lineage.flatMap(rdd => rdd.preferredLocations(rdd.partitions.last))
      assertEquals(preferred.distinct, hosts)
    }
  }

  inFolder.test("many files are joined in the order of their numbers") { folder =>
    for (i <- 0 until 17) ArrayFiles.save(folder.resolve(s"chr$i.npy"), numbers(i until i + 1))
    Files.writeString(folder.resolve("._chr1.npy"), "text")
    val sharded = ShardedArray.load(context, url(folder))
    assertEquals(sharded.shape, Shape.of(17, 3, 2))
    assertSame(sharded.slice(8, 11).collect(), numbers(8 until 11))
  }

  inFolder.test("a file that is replaced between jobs is named, by its ETag alone") { folder =>
    val file = folder.resolve("x.npy")
    ArrayFiles.save(file, numbers)
    val (x, time) = (ShardedArray.load(context, url(file)), Files.getLastModifiedTime(file))
    ArrayFiles.save(file, numbers + 1)
    Files.setLastModifiedTime(file, time)
    assertRefused(s"${url(file)} has changed since it was loaded")(x.sum())
  }

  inFolder.test("a file that is absent or damaged is named") { folder =>
    val file = folder.resolve("x.npy")
    def assertNamed(fault: String) =
      assertRefused(url(file), fault)(ShardedArray.load(context, url(file)))
    assertNamed("No such file")
    ArrayFiles.save(file, numbers)
    val bytes = Files.readAllBytes(file)
    val bigEndian = new String(bytes, ISO_8859_1).replace("<i2", ">i2").getBytes(ISO_8859_1)
    val faults = Seq(
      bytes.init -> "truncated",
      bytes.take(9) -> "truncated",
      bytes.take(0) -> "is not a .npy file",
      bigEndian -> "big-endian"
    )
    for ((damaged, fault) <- faults) {
      Files.write(file, damaged)
      assertNamed(fault)
    }
  }

  inFolder.test("a chunked file must be mounted") { folder =>
    val (zarr, bed) = (folder.resolve("x.zarr"), folder.resolve("x.bed"))
    ArrayFiles.save(zarr, numbers)
    Files.write(bed, Array[Byte](0x6c, 0x1b, 1, 0))
    for (source <- Seq(zarr, bed).map(url))
      assertRefused(source, "file: URL")(ShardedArray.load(context, source))
  }
}
