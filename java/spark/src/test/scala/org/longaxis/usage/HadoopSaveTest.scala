package org.longaxis.usage

import java.io.IOException
import java.nio.file.{FileAlreadyExistsException, Files, Path}
import java.util.concurrent.{CyclicBarrier, TimeUnit}
import java.util.concurrent.atomic.AtomicInteger

import scala.concurrent.{Await, ExecutionContext, Future}
import scala.jdk.OptionConverters._
import scala.util.{Try, Using}

import org.apache.commons.io.FileUtils
import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.hdfs.MiniDFSCluster
import org.longaxis.{MissingCode, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray
import org.longaxis.usage.ObjectStore.url

class HadoopSaveTest extends ClusterSuite {
  private def numbers = NDArray.arange(69).reshape(Shape.of(23, 3))
  private def namesIn(folder: Path) = folder.toFile.list().toSeq.sorted

  /** `numbers` plus `shift`, in two shards. */
  private def sharded(shift: Long = 0) =
    ShardedArray.generate(context, Shape.of(23, 3), 12) { (part, offset) =>
      (NDArray.arange(part.size) + (offset + shift)).reshape(part)
    }

  override def afterEach(context: AfterEach): Unit = ObjectStore.beforeUpload = _ => ()

  inFolder.test("an array passes through HDFS, by its URL and as the default") { folder =>
    val builder = new MiniDFSCluster.Builder(new Configuration, folder.toFile)
    Using.resource(builder.build()) { hdfs =>
      val (saved, size) = (s"${hdfs.getURI}/x", (1L << 20) + 9)
      val x = ShardedArray.generate(context, Shape.of(size), size - 2) { (part, offset) =>
        NDArray.arange(part.size) + offset
      }
      x.save(saved)
      assertRefused(saved, "replaces nothing")(x.save(saved))

      context.hadoopConfiguration.set("fs.defaultFS", hdfs.getURI.toString)
      val found =
        try ShardedArray.load(context, "/x")
        finally context.hadoopConfiguration.set("fs.defaultFS", "file:///")
      assertEquals(found.offsets, Vector(0, size - 2, size))
      assertSame(found.collect(), NDArray.arange(size))
    }
  }

  inFolder.test("a save needs no rename, and outlives an upload that breaks off") { folder =>
    val (saved, code) = (folder.resolve("x"), new MissingCode(-1, false))
    val coded = NDArray.fromJava(code.on(numbers.asJava))
    Files.createFile(folder.resolve("fail-part-000002"))
    shard(coded, Seq(11, 0, 12)).save(url(saved))
    assertEquals(namesIn(folder), Seq("x"))
    val shards = saved.resolve(namesIn(saved).last)
    assertEquals(namesIn(saved).init, Seq("_shards.json"))
    assertEquals(namesIn(shards).length, 3)

    // As from an attempt that Spark has given up on.
    Files.writeString(shards.resolve("part-000002.npy.999999"), "late")
    for (found <- Seq(ShardedArray.load(context, url(saved)), ShardedArray.load(context, saved))) {
      assertEquals(found.offsets, Vector(0L, 11L, 11L, 23L))
      val whole = found.collect()
      assertSame(whole, numbers)
      assertEquals(MissingCode.of(whole.asJava).toScala, Some(code))
    }
  }

  inFolder.test("nothing that exists is replaced") { folder =>
    Files.writeString(Files.createDirectory(folder.resolve("full")).resolve("notes"), "mine")
    Files.createDirectory(folder.resolve("empty"))
    for (taken <- Seq("full", "full/notes", "empty").map(name => url(folder.resolve(name))))
      assertRefused(taken, "replaces nothing")(sharded().save(taken))
    assertRefused("o.parquet", ".npy files")(sharded().save(url(folder.resolve("o.parquet"))))
    assertEquals(namesIn(folder), Seq("empty", "full"))
    assertEquals(Files.readString(folder.resolve("full/notes")), "mine")
  }

  inFolder.test("a save whose manifest breaks off leaves nothing") { folder =>
    Files.createFile(folder.resolve("fail-_shards"))
    intercept[IOException](sharded().save(url(folder.resolve("x"))))
    assertEquals(namesIn(folder), Nil)
  }

  inFolder.test("what a dead driver leaves does not load, and can be saved to again") { folder =>
    // A copy holds what would be left if the driver died at that moment.
    val (early, late) = (folder.resolve("early"), folder.resolve("late"))
    ObjectStore.beforeUpload = name =>
      FileUtils.copyDirectory(
        folder.resolve("x").toFile,
        (if (name == "_shards.json") late else early).toFile
      )
    sharded().save(url(folder.resolve("x")))
    ObjectStore.beforeUpload = _ => ()

    for (left <- Seq(early, late)) {
      assertRefused("has not finished")(ShardedArray.load(context, url(left)))
      assertRefused("has not finished")(ShardedArray.load(context, left))
      // Release 1.0 would join any such files.
      assert(FileUtils.listFiles(left.toFile, Array("npy"), true).isEmpty)
    }
    assertRefused(namesIn(late).head, "delete this file")(sharded().save(url(late)))
    sharded(1).save(url(early))
    assertSame(ShardedArray.load(context, url(early)).collect(), numbers + 1)
  }

  inFolder.test("of two saves that finish at once, one wins whole") { folder =>
    val (saved, bothReady, uploads) = (folder.resolve("x"), new CyclicBarrier(2), new AtomicInteger)
    ObjectStore.beforeUpload = name =>
      if (uploads.incrementAndGet() <= 2) bothReady.await(1, TimeUnit.MINUTES): Unit
      else if (name == "_shards.json") Thread.sleep(50)
    val threads = ExecutionContext.fromExecutor(new Thread(_).start())
    val saves = Seq(0L, 1L).map(shift => Future(Try(sharded(shift).save(url(saved))))(threads))
    val outcomes = saves.map(Await.result(_, munitTimeout))

    val failures = outcomes.flatMap(_.failed.toOption)
    assertEquals[Any, Any](failures.map(_.getClass), Seq(classOf[FileAlreadyExistsException]))
    assertEquals(namesIn(saved).length, 2)
    val winner = outcomes.indexWhere(_.isSuccess)
    assertSame(ShardedArray.load(context, url(saved)).collect(), numbers + winner)
  }
}
