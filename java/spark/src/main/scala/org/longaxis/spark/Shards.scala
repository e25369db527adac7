package org.longaxis.spark

import scala.collection.immutable.BitSet
import scala.reflect.ClassTag
import scala.util.Using

import org.apache.spark.{SparkContext, TaskContext, TaskKilledException}
import org.apache.spark.rdd.{PartitionPruningRDD, RDD}
import org.longaxis.Scope
import org.longaxis.scaladsl._

/** A shard in a task. It holds no array until it is asked, which is inside the task's scope. */
private final class Shard(val span: Span, rowType: RowType, recipe: Shards.Recipe) {
  def compute(): NDArray = rowType.check(span.name, span.rows, scoped(recipe()))

  /** For a function that keeps the dtype and the shape. */
  def map(function: NDArray => NDArray): Shard = new Shard(span, rowType, () => function(compute()))
}

/** How shards become Spark's partitions, one to each, and how a task works on one. */
private object Shards {
  type Recipe = () => NDArray

  def spread[A: ClassTag](context: SparkContext, items: Seq[A]): RDD[A] =
    new Spread(context, items.map((_, Nil)))

  /** The others are never computed. */
  def only[A](partitions: RDD[A])(isKept: Int => Boolean): RDD[A] = {
    // Each task is sent this, so it must not refer to the driver's objects.
    val kept = BitSet.fromSpecific((0 until partitions.getNumPartitions).filter(isKept))
    PartitionPruningRDD.create(partitions, kept)
  }

  /** Like `RDD.collect`, for classes that Kryo does not know. */
  def collect[A](items: RDD[A]): Vector[A] =
    items.map(Parcel.pack).collect().toVector.map(Parcel.unpack[A])

  def of(layout: Layout, recipes: RDD[Recipe]): RDD[Shard] = {
    val rowType = layout.rowType
    recipes.zip(spread(recipes.context, layout.spans)).map { case (recipe, span) =>
      new Shard(span, rowType, recipe)
    }
  }

  /** Runs `work` with the task's share of the cores, until it ends or the task is killed. */
  def supervised[A](work: => A): A = {
    TaskThreads.limit(TaskContext.get())
    withProgress((_, _) => stopIfKilled())(work)
  }

  /** The same, and then frees every array that it made. */
  def inTask[A](work: => A): A = Using.resource(Scope.open())(_ => supervised(work))

  def stopIfKilled(): Unit = if (TaskContext.get().isInterrupted()) throw new TaskKilledException
}
