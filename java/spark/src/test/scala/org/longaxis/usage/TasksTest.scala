package org.longaxis.usage

import java.nio.file.Files

import scala.concurrent.{Await, Future}
import scala.concurrent.ExecutionContext.Implicits.global
import scala.concurrent.duration.Duration
import scala.util.{Try, Using}

import org.apache.spark.SparkException
import org.apache.spark.serializer.KryoSerializer
import org.longaxis.{Longaxis, Shape}
import org.longaxis.scaladsl._
import org.longaxis.spark.{ArrayRegistrator, ShardedArray}

class TasksTest extends ClusterSuite {
  private def values =
    ShardedArray.uniform(context, Shape.of(4000, 100), seed = 1, shardRows = 1000)

  /** Each task waits for the other, so both executors answer. */
  private def onEachExecutor(probe: () => Long): Map[Long, Long] = {
    val tasks = context.parallelize(1 to 2, 2).barrier()
    tasks.mapPartitions(_ => Iterator((ProcessHandle.current.pid, probe()))).collect().toMap
  }

  private def collectGarbage() = onEachExecutor { () =>
    val limit = Longaxis.memoryLimit
    Try(NDArray.empty(limit)) // a refusal makes the binding free all that is unreachable
    Longaxis.liveBytes
  }

  test("the executors are two other processes") {
    assertEquals((onEachExecutor(() => 0).keySet - ProcessHandle.current.pid).size, 2)
  }

  test("a task's threads follow spark.task.cpus") {
    assertEquals(values.toRDD((_, _) => Longaxis.threads).collect().toSet, Set(Cluster.TaskCpus))
  }

  test("the process has its own threads again after a task, as a driver in local mode needs") {
    onEachExecutor { () => Longaxis.setThreads(5); 0 }
    values.sum()
    assertEquals(onEachExecutor(() => Longaxis.threads.toLong).values.toSet, Set(5L))
  }

  test("the registrator lets Kryo carry local arrays") {
    val settings = context.getConf.set("spark.kryo.registrator", classOf[ArrayRegistrator].getName)
    val kryo = new KryoSerializer(settings).newInstance()
    val bytes = Using.resource(NDArray(1, 2))(x => kryo.serialize((Array(x), x.asJava)))
    val (several, one) = kryo.deserialize[(Array[NDArray], org.longaxis.NDArray)](bytes)
    assertSame(several.head + NDArray.fromJava(one), NDArray(2, 4))
  }

  test("a task frees what it made and what it was sent, even if it fails") {
    val before = collectGarbage()
    val vector = NDArray.ones(100)
    // What is hoarded cannot be left to the garbage collector.
    val hoarding = values.map(x => Hoard(Hoard(x) * Hoard(vector)))
    hoarding.cumsum().variance()
    hoarding.reshard(1500).persist().sum()
    ShardedArray.fromRDD(context.parallelize(1 to 4, 4).map(n => Hoard(NDArray.ones(n)))).sum()
    intercept[SparkException](hoarding.map(_.reshape(7)))
    assertEquals(onEachExecutor(() => Longaxis.liveBytes), before)
  }

  inFolder.test("a killed task cancels its call") { folder =>
    val (started, ended) = (folder.resolve("started").toFile, folder.resolve("ended").toFile)
    val endless = values.slice(0, 1).toRDD { (x, _) =>
      started.createNewFile()
      try x.broadcastTo(Seq(1L << 50, 100L)).variance().toDouble
      finally ended.createNewFile(): Unit
    }
    val job = Future(endless.collect())
    Cluster.await(started.exists || job.isCompleted)
    assertEquals(job.value, None)
    context.cancelAllJobs()
    intercept[SparkException](Await.result(job, Duration.Inf))
    Cluster.await(Files.exists(ended.toPath))
    assertEquals(values.slice(0, 2).map(_ < 1).sum().toLong, 200L)
  }

  test("the result is the same whichever shard finishes first") {
    def finishingLast(slow: Long) = values.mapWithOffset { (x, offset) =>
      if (offset == slow) Thread.sleep(300)
      x * math.pow(10, (offset / 500).toDouble)
    }
    assertSame(finishingLast(0).sum(axis = 0), finishingLast(3000).sum(axis = 0))
  }
}

private object Hoard {
  private val arrays = new java.util.concurrent.ConcurrentLinkedQueue[NDArray]

  def apply(array: NDArray): NDArray = {
    arrays.add(array)
    array
  }
}
