package org.longaxis.spark

import java.nio.file.Path

import scala.jdk.CollectionConverters._
import scala.reflect.ClassTag

import org.apache.spark.api.java.{JavaRDD, JavaSparkContext}
import org.apache.spark.api.java.function.{Function, Function2}
import org.apache.spark.sql.{Dataset, Row, SparkSession}
import org.apache.spark.storage.StorageLevel
import org.longaxis.{DType, HistogramResult, Metric, NDArray, NearestResult, Shape}
import org.longaxis.scaladsl
import org.longaxis.scaladsl.NDArray.fromJava

/** [[ShardedArray]] in Java's types. */
final class JavaShardedArray private (val asScala: ShardedArray)
    extends JavaReductions(asScala, None) {
  import JavaShardedArray.fromScala

  def shape: Shape = asScala.shape
  def rank: Int = asScala.rank
  def size: Long = asScala.size
  def dtype: DType = asScala.dtype
  def shardCount: Int = asScala.shardCount
  def offsets: Array[Long] = asScala.offsets.toArray

  /** The operations that can pass over a missing value. */
  def skipping(missing: Number): JavaReductions = new JavaReductions(
    asScala,
    missing match {
      case whole: java.math.BigInteger              => whole
      case _: java.lang.Double | _: java.lang.Float => missing.doubleValue
      case _ => new java.math.BigDecimal(missing.toString).longValueExact
    }
  )

  def map(function: Function[NDArray, NDArray]): JavaShardedArray =
    fromScala(asScala.map(x => fromJava(function.call(x.asJava))))

  def mapWithOffset(function: Function2[NDArray, java.lang.Long, NDArray]): JavaShardedArray =
    fromScala(asScala.mapWithOffset((x, offset) => fromJava(function.call(x.asJava, offset))))

  def flatMap(function: Function[NDArray, NDArray]): JavaShardedArray =
    fromScala(asScala.flatMap(x => fromJava(function.call(x.asJava))))

  def zip(
      other: JavaShardedArray,
      function: Function2[NDArray, NDArray, NDArray]
  ): JavaShardedArray =
    fromScala(asScala.zip(other.asScala)((a, b) => fromJava(function.call(a.asJava, b.asJava))))

  def add(other: JavaShardedArray): JavaShardedArray = fromScala(asScala + other.asScala)
  def subtract(other: JavaShardedArray): JavaShardedArray = fromScala(asScala - other.asScala)
  def multiply(other: JavaShardedArray): JavaShardedArray = fromScala(asScala * other.asScala)
  def divide(other: JavaShardedArray): JavaShardedArray = fromScala(asScala / other.asScala)
  def matmul(other: NDArray): JavaShardedArray = fromScala(asScala.matmul(fromJava(other)))
  def slice(start: Long, stop: Long): JavaShardedArray = fromScala(asScala.slice(start, stop))

  def reshard(shardRows: Long): JavaShardedArray = fromScala(asScala.reshard(shardRows))

  def reshardLike(other: JavaShardedArray): JavaShardedArray =
    fromScala(asScala.reshardLike(other.asScala))

  def persist(): JavaShardedArray = fromScala(asScala.persist())
  def persist(level: StorageLevel): JavaShardedArray = fromScala(asScala.persist(level))
  def unpersist(): JavaShardedArray = fromScala(asScala.unpersist())

  def nearest(queries: NDArray, k: Long): NearestResult = nearest(queries, k, Metric.EUCLIDEAN)

  def nearest(queries: NDArray, k: Long, metric: Metric): NearestResult = {
    val found = asScala.nearest(fromJava(queries), k, metric)
    new NearestResult(found.distances.asJava, found.indices.asJava)
  }

  def truncatedSvd(k: Long): JavaShardedSvd = new JavaShardedSvd(asScala.truncatedSvd(k))

  def truncatedSvd(k: Long, tolerance: Double, maxIterations: Long, seed: Long): JavaShardedSvd =
    new JavaShardedSvd(asScala.truncatedSvd(k, tolerance, maxIterations, seed))

  def histogram(bins: Long): HistogramResult = toJava(asScala.histogram(bins))
  def histogram(edges: NDArray): HistogramResult = toJava(asScala.histogram(fromJava(edges)))

  def histogram(bins: Long, low: Double, high: Double): HistogramResult =
    toJava(asScala.histogram(bins, low, high))

  def collect(): NDArray = asScala.collect().asJava
  def save(folder: Path): Unit = asScala.save(folder)
  def save(folder: String): Unit = asScala.save(folder)

  def toRDD[A](function: Function2[NDArray, java.lang.Long, A]): JavaRDD[A] = {
    implicit val erased: ClassTag[A] = ClassTag.AnyRef.asInstanceOf[ClassTag[A]]
    JavaRDD.fromRDD(asScala.toRDD((x, offset) => function.call(x.asJava, offset)))
  }

  /** With whole rows in one column. */
  def toDataFrame(spark: SparkSession, column: String): Dataset[Row] =
    asScala.toDataFrame(spark, column)

  /** With a column for each of a matrix's. */
  def toDataFrame(spark: SparkSession, columns: java.util.List[String]): Dataset[Row] =
    asScala.toDataFrame(spark, columns.asScala.toSeq)

  /** With each row as an ML vector. */
  def toVectorFrame(spark: SparkSession, column: String): Dataset[Row] =
    asScala.toDataFrame(spark, column, vectors = true)

  override def toString: String = asScala.toString

  private def toJava(bins: scaladsl.HistogramResult) =
    new HistogramResult(bins.counts.asJava, bins.edges.asJava)
}

/** [[ShardedSvd]] in Java's types. */
final class JavaShardedSvd private[spark] (parts: ShardedSvd) {
  def u: JavaShardedArray = JavaShardedArray.fromScala(parts.u)
  def s: NDArray = parts.s.asJava
  def vt: NDArray = parts.vt.asJava
}

object JavaShardedArray {
  def fromScala(array: ShardedArray): JavaShardedArray = new JavaShardedArray(array)

  def load(context: JavaSparkContext, path: Path): JavaShardedArray = load(context, path, 0)

  def load(context: JavaSparkContext, path: Path, shardRows: Long): JavaShardedArray =
    fromScala(ShardedArray.load(context.sc, path, shardRows))

  def load(context: JavaSparkContext, path: String): JavaShardedArray = load(context, path, 0)

  def load(context: JavaSparkContext, path: String, shardRows: Long): JavaShardedArray =
    fromScala(ShardedArray.load(context.sc, path, shardRows))

  def loadMember(context: JavaSparkContext, path: String, member: String): JavaShardedArray =
    loadMember(context, path, member, 0)

  def loadMember(
      context: JavaSparkContext,
      path: String,
      member: String,
      shardRows: Long
  ): JavaShardedArray = fromScala(ShardedArray.loadMember(context.sc, path, member, shardRows))

  def loadTransposed(context: JavaSparkContext, path: String): JavaShardedArray =
    loadTransposed(context, path, "", 0)

  def loadTransposed(
      context: JavaSparkContext,
      path: String,
      member: String,
      shardRows: Long
  ): JavaShardedArray = fromScala(ShardedArray.loadTransposed(context.sc, path, member, shardRows))

  def fromDataFrame(frame: Dataset[_]): JavaShardedArray = fromDataFrame(frame, new FrameOptions)

  def fromDataFrame(frame: Dataset[_], options: FrameOptions): JavaShardedArray =
    fromScala(options.read(frame))

  def fromRDD(arrays: JavaRDD[NDArray]): JavaShardedArray =
    fromScala(ShardedArray.fromRDD(arrays.rdd.map(fromJava)))

  def generate(
      context: JavaSparkContext,
      shape: Shape,
      make: Function2[Shape, java.lang.Long, NDArray]
  ): JavaShardedArray = generate(context, shape, 0, make)

  def generate(
      context: JavaSparkContext,
      shape: Shape,
      shardRows: Long,
      make: Function2[Shape, java.lang.Long, NDArray]
  ): JavaShardedArray = fromScala(
    ShardedArray.generate(context.sc, shape, shardRows)((part, at) => fromJava(make.call(part, at)))
  )
}
