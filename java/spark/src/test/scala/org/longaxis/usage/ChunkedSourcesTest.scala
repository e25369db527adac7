package org.longaxis.usage

import java.io.RandomAccessFile
import java.nio.ByteBuffer
import java.nio.file.{Files, Path}

import scala.jdk.OptionConverters._
import scala.util.Using

import org.longaxis.{MissingCode, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

class ChunkedSourcesTest extends ClusterSuite {
  private def numbers = NDArray.arange(138).reshape(Shape.of(23, 6))
  private def decodedIn(x: ShardedArray) = Counting.inTasks(x)(() => Counting.decodedChunks())

  private def hasHdf5 = {
    val machine = sys.props("os.arch").replace("amd64", "x86_64")
    classOf[Shape].getResource(s"native/linux-$machine/liblongaxis_hdf5.so") != null
  }

  /** A Zarr of version 2, in which no chunk has been written. */
  private def blankZarr(folder: Path, shape: String, chunks: String, separator: String = "null") = {
    val fields = s"""{"zarr_format": 2, "shape": [$shape], "chunks": [$chunks], "dtype": "|i1",
      "order": "C", "fill_value": 0, "compressor": null, "filters": null,
      "dimension_separator": $separator}"""
    Files.writeString(folder.resolve(".zarray"), fields).getParent
  }

  /** Each genotype is 2, but for those of the first four people in the last variant. */
  private def bed(folder: Path, people: Int, variants: Int): Path = {
    Files.writeString(folder.resolve("x.fam"), "f p 0 0 0 -9\n" * people)
    Files.writeString(folder.resolve("x.bim"), "1 v 0 1 A C\n" * variants)
    Using.resource(new RandomAccessFile(folder.resolve("x.bed").toFile, "rw")) { out =>
      out.write(Array[Byte](0x6c, 0x1b, 1))
      out.setLength(3L + people / 4 * variants)
      out.seek(out.length - people / 4)
      out.write(Integer.parseInt("11100100", 2))
    }
    folder.resolve("x.bed")
  }

  for (name <- Seq("x.zarr", "x.h5"))
    inFolder.test(s"a job decodes each chunk of a member of $name once") { folder =>
      assume(name == "x.zarr" || hasHdf5, "built without libhdf5")
      val file = folder.resolve(name)
      val arrays = Map("obs/counts" -> numbers, "other" -> numbers.transpose())
      ArrayFiles.saveAll(file, arrays, compress = true, chunks = Some(Shape.of(5, 2)))
      assertRefused("'obs/counts'", "name one")(ShardedArray.load(context, file))

      val x = ShardedArray.loadMember(context, s"file:$file", "obs/counts", shardRows = 12)
      assertEquals(x.offsets, Vector(0L, 10L, 20L, 23L))
      assertEquals(decodedIn(x), Seq(6L, 6L, 3L))
      assertSame(x.collect(), numbers)

      val turned = ShardedArray.loadTransposed(context, s"$file", "/other", shardRows = 15)
      assertEquals(turned.offsets, Vector(0L, 14L, 23L))
      assertSame(turned.collect(), numbers)
    }

  inFolder.test("default shards are whole chunks, of about 2^25 elements") { folder =>
    def rowsWith(chunks: String, shardRows: Long = 0) =
      ShardedArray.load(context, blankZarr(folder, "200000, 1024", chunks), shardRows).offsets(1)
    assertEquals(rowsWith("10000, 512"), 30000L)
    assertEquals(rowsWith("50000, 512"), 50000L)
    assertRefused("200000 rows", "loadTransposed", "shardRows")(rowsWith("200000, 512"))
    assertEquals(rowsWith("200000, 512", shardRows = 70000), 70000L)
  }

  inFolder.test("a large .bed is split by variants, and not by people") { folder =>
    val file = bed(folder, people = 1 << 14, variants = (1 << 13) + 8)
    assertRefused("x.bed", "loadTransposed")(ShardedArray.load(context, file))

    val x = ShardedArray.loadTransposed(context, s"file:$file")
    assertEquals(x.shape, Shape.of((1L << 13) + 8, 1L << 14))
    val chunkRows = ArrayFiles.members(file).head.chunks.get.get(1)
    assertEquals(decodedIn(x).sum, (x.shape.get(0) + chunkRows - 1) / chunkRows)
    val last = x.slice(-1, x.shape.get(0)).collect()
    assertSame(last(0, 0 until 5), NDArray[Byte](2, -1, 1, 0, 2))
    assertEquals(MissingCode.of(last.asJava).toScala.map(_.value), Some(-1L))
  }

  inFolder.test("a small .bed has a row for each person, and its .bim is watched") { folder =>
    val x = ShardedArray.load(context, bed(folder, people = 4, variants = 2))
    assertSame(x.collect(), NDArray.of(Array[Byte](2, 2, 2, -1, 2, 1, 2, 0), Shape.of(4, 2)))
    Files.writeString(folder.resolve("x.bim"), "1 w 0 1 C A\n" * 2)
    assertRefused("x.bim has changed since it was loaded")(x.sum())
  }

  inFolder.test("a variable of NetCDF-3 is a source") { folder =>
    val name = Seq(1, 'v' << 24)
    val dimensions = Seq(10, 1) ++ name :+ 3
    val variables = Seq(11, 1) ++ name ++ Seq(1, 0, 0, 0, 4, 12, 80)
    val words = Seq(0x43444601, 0) ++ dimensions ++ Seq(0, 0) ++ variables ++ Seq(7, 8, 9)
    val bytes = words.foldLeft(ByteBuffer.allocate(4 * words.length))(_.putInt(_))
    val x = ShardedArray.load(context, Files.write(folder.resolve("x.nc"), bytes.array), 2)
    assertSame(x.collect(), NDArray(7, 8, 9))
  }

  inFolder.test("a member needs a file that is mounted and has members") { folder =>
    assertRefused("not a Zarr")(ShardedArray.loadMember(context, folder.toString, "x"))
    assertRefused("file: URL")(ShardedArray.loadMember(context, ObjectStore.url(folder), "x"))
  }

  inFolder.test("a chunk that is written between jobs is noticed") { folder =>
    for ((separator, key) <- Seq("null" -> "4.2", "\"/\"" -> "4/2")) {
      blankZarr(folder, "23, 6", "5, 2", separator)
      val x = ShardedArray.loadTransposed(context, folder.toString, shardRows = 4)
      Files.createDirectories(folder.resolve(key).getParent)
      Files.write(folder.resolve(key), Array.fill[Byte](10)(1))
      assertRefused(s"$folder has changed since it was loaded")(x.slice(4, 6).sum())
    }
  }

  inFolder.test("so is a chunk that is deleted, or one of Zarr's own shards") { folder =>
    val zarr = folder.resolve("x.zarr")
    for ((chunks, key) <- Seq(Shape.of(5, 2) -> "c/4/2", Shape.of(1, 1) -> "c/0/0")) {
      ArrayFiles.save(zarr, numbers, chunks = Some(chunks))
      val x = ShardedArray.load(context, zarr, 20)
      Files.delete(zarr.resolve(key))
      assertRefused(s"$zarr has changed since it was loaded")(x.slice(20, 23).sum())
    }
  }
}
