package org.longaxis.spark

import java.util.UUID

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Column, Dataset}
import org.apache.spark.sql.catalyst.expressions.BoundReference
import org.apache.spark.storage.StorageLevel
import org.longaxis.{DType, MissingCode}
import org.longaxis.spark.Pieces.Piece
import org.longaxis.spark.Shards.Recipe

/** Sharded arrays from DataFrames. One job decodes the rows, counts them and leaves them with the
  * executors, since decoding costs more than most of what follows.
  */
private object FrameSource {

  /** Partitions become shards as they are, unless one is larger. */
  private val MostShardBytes = 512L << 20
  private val MostRowBytes = 1L << 30

  def apply(
      frame: Dataset[_],
      chosen: Option[Columns],
      id: Option[String],
      missing: Option[Long],
      shardRows: Long,
      level: StorageLevel
  ): ShardedArray = {
    def allButId = id.fold(frame.toDF())(name => frame.drop(named(frame, name))).columns.toSeq
    val names = chosen.fold(allButId)(_.names)
    refuseUnless(names.nonEmpty, "fromDataFrame: there are no columns to read")
    Layout.checkShardRows(shardRows)
    val sources = names.map(named(frame, _))
    val columns = names.zip(frame.select(sources: _*).schema).map { case (name, field) =>
      FrameColumn.of(name, field.dataType)
    }
    val (dtype, code) = elementType(columns, missing)
    val cast = columns.zip(sources).map { case (column, source) => column.castTo(dtype, source) }
    val selected = frame.select(cast ++ id.map(named(frame, _)): _*)
    val idField = id.map(_ => selected.schema.last)

    val rows = selected.queryExecution.toRdd
    val widths = columns.zipWithIndex.map { case (column, i) => column.widthIn(rows, i) }
    val isVector = chosen.exists(_.isLone) && columns.head.kind == FrameColumn.Number
    val rowType = RowType(dtype, if (isVector) Vector() else Vector(widths.map(_.toLong).sum))
    refuseUnless(
      0 < rowType.bytes && rowType.bytes <= MostRowBytes,
      s"fromDataFrame: a row takes ${rowType.bytes} bytes, but must take 1 to $MostRowBytes"
    )
    val encoder = new RowEncoder(columns.toArray, widths.toArray, dtype, code.map(_.value))
    val idColumn = idField.map(field => BoundReference(names.length, field.dataType, true))
    val batches = new Batches(rows, encoder, rowType.bytes.toInt, idColumn)
    val stored = new Stored(batches.persist(level), rowType, shardRows)

    val ids = idField.map { field =>
      val bytes = stored.idBytes
      val (layout, recipes) = stored.shards(RowType(DType.UINT8, Vector(bytes.toLong))) {
        _.idsFilledTo(bytes)
      }
      RowIds(field, new ShardedArray(layout, recipes))
    }
    val (layout, plain) = stored.shards(rowType)(_.elements)
    val recipes = plain.map[Recipe](recipe => () => MissingCodes.restore(recipe(), Set(code)))
    val origin = RowOrigin(frame.toDF(), UUID.randomUUID, batches.isOrdered, ids)
    new ShardedArray(layout, recipes, Some(origin), Some(batches))
  }

  /** A dot in a name leads into a struct, unless a column has that very name. */
  private def named(frame: Dataset[_], name: String): Column =
    frame.col(if (frame.columns.contains(name)) s"`${name.replace("`", "``")}`" else name)

  private def elementType(columns: Seq[FrameColumn], missing: Option[Long]) = {
    val common = FrameColumn.commonDType(columns.map(_.dtype))
    val isLogical = common == DType.BOOL
    val code = missing.filter(_ => !common.isFloat).map(new MissingCode(_, isLogical))
    val dtype = if (isLogical && code.nonEmpty) DType.INT8 else common
    for (value <- code.map(_.value))
      refuseUnless(
        BigInt(value).bitLength < 8 * dtype.itemBytes && !(isLogical && Set(0L, 1L)(value)),
        s"fromDataFrame: missing is $value, but must be a value of $dtype that no element has"
      )
    (dtype, code)
  }

  private final class Stored(batches: RDD[Piece], elements: RowType, shardRows: Long) {
    private val surveys = {
      val rowBytes = elements.bytes.toInt
      try Shards.collect(batches.mapPartitions(all => Iterator(Batches.survey(all, rowBytes))))
      catch { case failure: Throwable => batches.unpersist(); throw failure }
    }
    private val found = Layout(elements, surveys.map(_.rows))
    val idBytes: Int = surveys.map(_.idBytes).maxOption.getOrElse(0)
    private val mostRows = MostShardBytes / (elements.bytes + idBytes)
    private val staysInPlace = shardRows == 0 && found.rowsOfShards.maxOption.exists(_ <= mostRows)
    private val target =
      if (staysInPlace) found else Layout.even(elements, found.shape.get(0), shardRows, idBytes)

    /** The array that one part of every batch makes. */
    def shards(rowType: RowType)(part: Batch => Piece): (Layout, RDD[Recipe]) = {
      val rowBytes = elements.bytes.toInt
      val expected = Shards.spread(batches.context, found.spans.zip(surveys))
      val pieces = batches.zipPartitions(expected) { (all, one) =>
        val (span, survey) = one.next()
        val parts = Batches.read(all, rowBytes, span.index, survey).map(part)
        Pieces.numbered(parts, span.offset * rowType.size, rowType.dtype.itemBytes)
      }
      val layout = target.copy(rowType = rowType)
      val assemble = if (staysInPlace) Resharding.assemble _ else Resharding.ofRows _
      (layout, assemble(pieces, layout))
    }
  }
}
