package org.longaxis.spark

import scala.reflect.ClassTag

import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{DataFrame, Dataset, SparkSession}
import org.apache.spark.storage.StorageLevel
import org.longaxis.{DType, MissingCode, Shape, Slice}
import org.longaxis.scaladsl._
import org.longaxis.spark.Pieces.Piece
import org.longaxis.spark.Shards.Recipe

/** An array that is split along axis 0, with a shard to each of Spark's partitions.
  *
  * Like an RDD it is computed again each time that it is used, unless it is persisted. Functions
  * that are given to it run on the executors, with copies of the local arrays that they refer to,
  * and must give the same result every time, as random operators do there even without a seed.
  * What they make is freed when they return.
  */
final class ShardedArray private[spark] (
    private[spark] val layout: Layout,
    recipes: RDD[Recipe],
    rowOrigin: Option[RowOrigin] = None,
    packed: Option[RDD[Piece]] = None
) extends Statistics
    with Saving
    with Serializable {
  // A function may take this along to read its shape, and one from a shell does so unasked.
  @transient private val onDriver = new Persistence(layout, recipes, rowOrigin, packed)

  private def persistence: Persistence = {
    refuseUnless(onDriver != null, "a task may read a sharded array's shape, but not its elements")
    onDriver
  }

  private[spark] def shards: RDD[Shard] = persistence.shards
  private[spark] def origin: Option[RowOrigin] = persistence.origin

  def context: SparkContext = shards.context
  def shape: Shape = layout.shape
  def rank: Int = shape.rank
  def size: Long = layout.size
  def dtype: DType = layout.rowType.dtype
  def shardCount: Int = layout.rowsOfShards.length

  /** The first row of each shard, and then the number of rows. */
  def offsets: IndexedSeq[Long] = layout.offsets

  /** Applies a function that keeps the number of rows to each shard that has any. It runs on one
    * shard at once, to learn the dtype and the other extents.
    */
  def map(function: NDArray => NDArray): ShardedArray = mapWithOffset((x, _) => function(x))

  /** The same, for a function that is also told the global index of its shard's first row. */
  def mapWithOffset(function: (NDArray, Long) => NDArray): ShardedArray = {
    val shipped = new ShardFunction(function)
    val results = shards.map[(Span, Recipe)] { shard =>
      (shard.span, () => shipped.on(shard.span)(_(shard.compute(), shard.span.offset)))
    }
    Derived(layout, origin, results)
  }

  /** Like `map`, for a function that gives any number of rows. A job counts them at once. */
  def flatMap(function: NDArray => NDArray): ShardedArray = {
    val shipped = new ShardFunction(function)
    val isEmpty = shape.get(0) == 0
    RddSource.counted(shards.map { shard => () =>
      if (shard.span.rows > 0 || isEmpty) Seq(shipped.on(shard.span)(_(shard.compute()))) else Nil
    })
  }

  /** Like `map`, over the same rows of two arrays. If they are split differently, the one with the
    * shorter rows is resharded.
    */
  def zip(other: ShardedArray)(function: (NDArray, NDArray) => NDArray): ShardedArray = {
    val pairs = new ShardPairs(this, other)
    val shipped = new ShardFunction(function)
    val results = pairs.shards.map[(Span, Recipe)] { case (left, right) =>
      (left.span, () => shipped.on(left.span)(_(left.compute(), right.compute())))
    }
    Derived(pairs.layout, pairs.origin, results)
  }

  def +(other: ShardedArray): ShardedArray = elementwise(other)(_ + _)
  def -(other: ShardedArray): ShardedArray = elementwise(other)(_ - _)
  def *(other: ShardedArray): ShardedArray = elementwise(other)(_ * _)
  def /(other: ShardedArray): ShardedArray = elementwise(other)(_ / _)

  /** Multiplies by a local vector or matrix, of which each task gets a copy. */
  def matmul(other: NDArray): ShardedArray = {
    refuseUnless(
      rank >= 2 && other.rank <= 2,
      s"matmul: the shapes are $shape and ${other.shape}, " +
        "but must have at least two axes and at most two"
    )
    map(_.matmul(other))
  }

  /** The rows from `start` up to `stop`. As in NumPy, a negative bound counts from the end, and one
    * beyond the array stands for its edge. Shards outside them are never computed.
    */
  def slice(start: Long, stop: Long): ShardedArray = {
    val rows = shape.get(0)
    def clamped(bound: Long) = (if (bound < 0) bound + rows else bound).max(0).min(rows)
    val (from, until) = (clamped(start), clamped(stop))
    val kept = layout.spans.map(_.within(from, until)).filter(_.rows > 0)
    val rowType = layout.rowType
    val keptOrigin = origin.map(_.mapIds(_.slice(start, stop)))
    if (kept.isEmpty) {
      val recipes = Shards.only(shards)(Set(0)).map[Recipe](_ => () => rowType.noRows)
      new ShardedArray(Layout(rowType, Vector(0)), recipes, keptOrigin)
    } else {
      val recipes = Shards.only(shards)(kept.map(_.index).toSet).map[Recipe] { shard => () =>
        val first = shard.span.offset
        shard.compute()(Slice.of((from - first).max(0), until - first))
      }
      new ShardedArray(Layout(rowType, kept.map(_.rows)), recipes, keptOrigin)
    }
  }

  /** The same rows in shards of `shardRows`, or by default of about 2^25 elements, by a shuffle. */
  def reshard(shardRows: Long = 0): ShardedArray = {
    val idBytes = origin.fold(0L)(_.idBytes)
    splitInto(Layout.even(layout.rowType, shape.get(0), shardRows, idBytes).rowsOfShards)
  }

  /** The same rows, split where those of another array are. */
  def reshardLike(other: ShardedArray): ShardedArray = {
    refuseUnless(
      shape.get(0) == other.shape.get(0),
      s"the shapes $shape and ${other.shape} differ in their number of rows"
    )
    splitInto(other.layout.rowsOfShards)
  }

  /** Has Spark keep each shard when it is next computed, for this array and those that are made
    * from it after this call. A change of level drops what was kept.
    */
  def persist(level: StorageLevel = StorageLevel.MEMORY_AND_DISK): this.type = {
    persistence.persist(level)
    this
  }

  /** Frees what `persist` or `fromDataFrame` kept. The array can still be used. */
  def unpersist(): this.type = persist(StorageLevel.NONE)

  /** Running totals along an axis, or with none, of the flattened array. Unlike `NDArray`'s, it
    * takes no `dtype`, `includeInitial` or `out`.
    */
  def cumsum(
      axis: Maybe[Long] = None,
      reverse: Boolean = false,
      skip: Scalar = None
  ): ShardedArray =
    Reduction.axesOf("cumsum", this, axis) match {
      case Seq(0L) => Scan.cumsum(this, reverse, skip)
      case Seq(_)  => map(_.cumsum(axis, None, reverse, skip))
      case _       => Scan.cumsum(flattened, reverse, skip)
    }

  /** The whole array, on the driver. One larger than `spark.driver.maxResultSize` is refused. As
    * with `concat`, it has the missing-value code of the shards with elements, if they agree.
    */
  def collect(): NDArray = scoped {
    refuseUnlessCollectable()
    val whole = NDArray.empty(shape, dtype)
    var codes = Set.empty[Option[MissingCode]]
    context.runJob(
      shards.map(shard => Shards.inTask(Parcel.pack(shard.compute()))),
      (parcels: Iterator[Array[Byte]]) => parcels.next(),
      (index: Int, parcel: Array[Byte]) =>
        scoped {
          val shard = Parcel.unpack[NDArray](parcel)
          if (shard.size > 0) codes += MissingCodes.of(shard)
          whole(Slice.of(offsets(index), offsets(index + 1))) = shard
        }
    )
    MissingCodes.restore(whole, codes)
  }

  /** An RDD of what a function makes of each shard and the global index of its first row. Arrays
    * are freed when it returns, so it must copy out what it wants to keep.
    */
  def toRDD[A: ClassTag](function: (NDArray, Long) => A): RDD[A] = {
    val shipped = new ShardFunction(function)
    shards.map { shard =>
      Shards.inTask(shipped.on(shard.span)(_(shard.compute(), shard.span.offset)))
    }
  }

  /** A row of a DataFrame for each row, after its id if it came with one. An integer that is the
    * missing-value code becomes null.
    *
    * @param columns one name for whole rows, or one for each column of a matrix
    * @param vectors whether whole rows are ML vectors, and not arrays
    */
  def toDataFrame(
      spark: SparkSession,
      columns: Columns = "values",
      vectors: Boolean = false
  ): DataFrame = FrameSink(this, spark, columns, vectors)

  override def toString: String = s"ShardedArray($dtype, shape $shape, $shardCount shards)"

  /** The shards that have rows. */
  private[spark] def occupied: RDD[Shard] = Shards.only(shards)(layout.rowsOfShards(_) > 0)

  /** Like `map`, but with no job to learn the type. */
  private[spark] def mapTo(rowType: RowType)(function: NDArray => NDArray): ShardedArray = {
    val shipped = new Parcel(function)
    val recipes = shards.map[Recipe](shard => () => shipped.open()(shard.compute()))
    new ShardedArray(layout.copy(rowType = rowType), recipes, origin)
  }

  /** The same elements, in an array that is persisted apart from this one. */
  private[spark] def alias: ShardedArray = mapTo(layout.rowType)(identity)

  private def splitInto(rowsOfShards: Vector[Long]): ShardedArray =
    if (rowsOfShards == layout.rowsOfShards) alias
    else {
      val target = layout.copy(rowsOfShards = rowsOfShards)
      val moved = origin.map(_.mapIds(_.splitInto(rowsOfShards)))
      new ShardedArray(target, Resharding(this, target), moved)
    }

  private def refuseUnlessCollectable(): Unit = {
    // Serialization adds a few bytes to each KiB, and some for each shard.
    val rowBytes = BigInt(layout.rowType.bytes)
    def sentBytes(rows: Long) = rowBytes * rows * 101 / 100 + 4096
    val setting = "spark.driver.maxResultSize"
    val limit = context.getConf.getSizeAsBytes(setting, "1g")
    val total = layout.rowsOfShards.map(sentBytes).sum
    refuseUnless(
      limit == 0 || total <= limit,
      s"collect: $dtype of shape $shape takes $total bytes to send, but $setting is $limit"
    )
    for (span <- layout.spans)
      refuseUnless(sentBytes(span.rows).isValidInt, s"collect: ${span.name} is not under 2 GiB")
  }

  private def flattened: ShardedArray = {
    val sizes = layout.rowsOfShards.map(_ * layout.rowType.size)
    val recipes = shards.map[Recipe](shard => () => shard.compute().ravel())
    new ShardedArray(Layout(RowType(dtype, Vector()), sizes), recipes)
  }

  /** With unequal ranks, broadcasting would set one array's rows against another axis. */
  private def elementwise(other: ShardedArray)(operator: (NDArray, NDArray) => NDArray) = {
    refuseUnless(rank == other.rank, s"the shapes $shape and ${other.shape} differ in rank")
    zip(other)(operator)
  }
}

/** In every source, `shardRows` is the most rows in a shard, and 0 gives about 2^25 elements. */
object ShardedArray extends Loading {

  /** Makes a shard of each partition's arrays, joined along axis 0. A job finds their shapes, and
    * after a shuffle leaves the shards on the executors' disks. A later job that finds other
    * elements in a partition fails.
    */
  def fromRDD(arrays: RDD[NDArray]): ShardedArray = RddSource(arrays)

  /** Reads columns of numbers, arrays or ML vectors, side by side, in their common dtype. One job
    * reads them now, and Spark keeps them at `level` until `unpersist`. Each partition is a shard,
    * unless one passes 512 MiB or `shardRows` is given.
    *
    * @param columns by default all but `id`. One name that is not in a `Seq`, of a column of
    *   numbers, gives a vector, and all else a matrix.
    * @param id a column of any type, which stays with the rows until `toDataFrame`
    * @param missing what a null becomes among integers, where it is otherwise an error. Among
    *   floats it becomes NaN.
    */
  def fromDataFrame(
      frame: Dataset[_],
      columns: Columns = Columns.All,
      id: Maybe[String] = None,
      missing: Maybe[Long] = None,
      shardRows: Long = 0,
      level: StorageLevel = StorageLevel.MEMORY_AND_DISK
  ): ShardedArray = FrameSource(
    frame,
    Option.when(columns ne Columns.All)(columns),
    id.content.map(_.toString),
    missing.content.map(_.asInstanceOf[Number].longValue),
    shardRows,
    level
  )

  /** Makes each shard from its shape and the flat position of its first element, which is the
    * `offset` that random operators take. A call for no rows, on the driver, gives the dtype.
    */
  def generate(context: SparkContext, shape: Shape, shardRows: Long = 0)(
      make: (Shape, Long) => NDArray
  ): ShardedArray = {
    // Asking for the size refuses a shape whose product overflows.
    refuseUnless(shape.rank > 0 && shape.size >= 0, "shape () has no axis 0 to split")
    val extents = shape.toArray.toVector.tail
    val rowType = RowType(scoped(make(Shape.of(0L +: extents: _*), 0).dtype), extents)
    val layout = Layout.even(rowType, shape.get(0), shardRows)
    val shipped = new ShardFunction(make)
    val recipes = Shards.spread(context, layout.spans).map[Recipe] { span => () =>
      shipped.on(span)(_(rowType.shapeOf(span.rows), span.offset * rowType.size))
    }
    new ShardedArray(layout, recipes)
  }

  /** The values of `NDArray.uniform` with the same seed, however they are sharded. */
  def uniform(
      context: SparkContext,
      shape: Shape,
      low: Scalar = 0,
      high: Scalar = 1,
      dtype: DType = DType.FLOAT64,
      seed: Long,
      shardRows: Long = 0
  ): ShardedArray =
    generate(context, shape, shardRows)(NDArray.uniform(_, low, high, dtype, seed, _))

  /** The values of `NDArray.normal` with the same seed, however they are sharded. */
  def normal(
      context: SparkContext,
      shape: Shape,
      mean: Scalar = 0,
      std: Scalar = 1,
      dtype: DType = DType.FLOAT64,
      seed: Long,
      shardRows: Long = 0
  ): ShardedArray =
    generate(context, shape, shardRows)(NDArray.normal(_, mean, std, dtype, seed, _))

  /** The values of `NDArray.randint` with the same seed, however they are sharded. */
  def randint(
      context: SparkContext,
      shape: Shape,
      low: Scalar,
      high: Scalar,
      dtype: DType = DType.INT64,
      seed: Long,
      shardRows: Long = 0
  ): ShardedArray =
    generate(context, shape, shardRows)(NDArray.randint(_, low, high, dtype, seed, _))
}
