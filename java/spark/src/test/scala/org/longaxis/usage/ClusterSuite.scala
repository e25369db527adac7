package org.longaxis.usage

import java.nio.file.{Files, Path}

import scala.concurrent.duration._

import munit.Location
import org.apache.commons.io.FileUtils
import org.apache.spark.{SparkConf, SparkContext}
import org.apache.spark.sql.SparkSession
import org.longaxis.{DType, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** Two executors, each a process of its own, which all the suites share. */
object Cluster {
  val TaskCpus = 3

  lazy val context: SparkContext = new SparkContext(
    new SparkConf()
      .setMaster(s"local-cluster[2, $TaskCpus, 512]")
      .setAppName("longaxis tests")
      .set("spark.task.cpus", TaskCpus.toString)
      .set("spark.executor.memory", "512m")
      .set("spark.executor.extraClassPath", sys.props("java.class.path"))
      .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
      .set("spark.deploy.maxExecutorRetries", "-1")
      .set("spark.driver.maxResultSize", "64m")
      .set("spark.kryo.registrationRequired", "true")
      .set("spark.locality.wait", "0")
      .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
      .set("spark.sql.shuffle.partitions", "3")
      .set("spark.ui.enabled", "false")
  )

  lazy val session: SparkSession = SparkSession.builder().config(context.getConf).getOrCreate()

  def await(condition: => Boolean): Unit = {
    val deadline = 3.minutes.fromNow
    while (!condition) {
      assert(deadline.hasTimeLeft(), "what was awaited did not happen")
      Thread.sleep(20)
    }
  }

  /** The driver is listed too. */
  def awaitExecutors(): Unit = await(context.statusTracker.getExecutorInfos.length == 3)
}

abstract class ClusterSuite extends munit.FunSuite {
  override def munitTimeout: Duration = 10.minutes
  override def beforeAll(): Unit = Cluster.awaitExecutors()

  protected def context: SparkContext = Cluster.context

  protected val inFolder: FunFixture[Path] = FunFixture(
    _ => Files.createTempDirectory("longaxis"),
    folder => FileUtils.deleteDirectory(folder.toFile)
  )

  /** Shards of these many rows. By default they are uneven, and empty at the ends and within. */
  protected def shard(x: NDArray, rows: Seq[Long] = Seq(0, 7, 1, 0, 12, 3, 0)): ShardedArray = {
    val offsets = rows.scanLeft(0L)(_ + _)
    assertEquals(offsets.last, x.shape.get(0))
    val indices = context.parallelize(rows.indices, rows.length)
    ShardedArray.fromRDD(indices.map(i => x(Slice.of(offsets(i), offsets(i + 1)))))
  }

  /** Exact, except that floats may differ by a few roundings. */
  protected def assertAlike(actual: NDArray, expected: NDArray)(implicit at: Location): Unit =
    if (!expected.dtype.isFloat) assertSame(actual, expected)
    else {
      assertEquals((actual.shape, actual.dtype), (expected.shape, expected.dtype))
      val relative = if (expected.dtype == DType.FLOAT64) 1e-13 else 3e-7
      for ((got, wanted) <- actual.toArray[Double].zip(expected.toArray[Double]))
        assertEqualsDouble(got, wanted, if (wanted.isFinite) relative * wanted.abs else 0)
    }

  /** To within a share of the largest expected value. */
  protected def assertNear(actual: NDArray, expected: NDArray, share: Double)(implicit
      at: Location
  ): Unit = {
    assertEquals((actual.shape, actual.dtype), (expected.shape, expected.dtype))
    val wanted = expected.toArray[Double]
    val delta = share * wanted.filter(_.isFinite).map(_.abs).maxOption.getOrElse(0.0)
    for ((got, value) <- actual.toArray[Double].zip(wanted)) assertEqualsDouble(got, value, delta)
  }

  /** The same bits. */
  protected def assertSame(actual: NDArray, expected: NDArray)(implicit at: Location): Unit = {
    def bytesOf(x: NDArray) = {
      val bytes = java.nio.ByteBuffer.allocate(x.asJava.byteSize.toInt)
      x.asJava.read(0, bytes)
      bytes.array.toSeq
    }
    assertEquals((actual.shape, actual.dtype), (expected.shape, expected.dtype))
    assert(bytesOf(actual) == bytesOf(expected), s"$actual\nis not\n$expected")
  }

  protected def assertRefused(words: String*)(call: => Any)(implicit at: Location): Unit = {
    val message = intercept[Exception](call).getMessage
    for (word <- words) assert(message.contains(word), message)
  }
}
