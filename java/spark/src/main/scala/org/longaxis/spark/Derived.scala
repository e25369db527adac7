package org.longaxis.spark

import org.apache.spark.rdd.RDD
import org.longaxis.spark.Shards.Recipe

/** What a user's function makes of an array: the same rows, of a type that a job on the first shard
  * that has any finds out.
  */
private object Derived {
  def apply(
      source: Layout,
      origin: Option[RowOrigin],
      results: RDD[(Span, Recipe)]
  ): ShardedArray = {
    val first = source.rowsOfShards.indexWhere(_ > 0).max(0)
    val rowType = Shards.collect(Shards.only(results)(Set(first)).map((typeOf _).tupled)).head
    val recipes = results.map[Recipe] { case (span, recipe) =>
      if (span.rows > 0) recipe else () => rowType.noRows
    }
    new ShardedArray(source.copy(rowType = rowType), recipes, origin)
  }

  private def typeOf(span: Span, recipe: Recipe): RowType = Shards.inTask {
    val result = recipe()
    refuseUnless(
      result.rank > 0 && result.shape.get(0) == span.rows,
      s"${span.name} has ${span.rows} rows, but became shape ${result.shape}; " +
        "flatMap may change the rows"
    )
    RowType.of(span.name, result)
  }
}
