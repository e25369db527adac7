// Times a PCA from Parquet to Parquet, with ids, beside MLlib's. Then it holds the results to
// MLlib's and to those of one machine.
//
//   ./dev spark-submit PcaBesideMllib [ROWS [COLUMNS]]
import java.nio.file.Files

import org.apache.commons.io.FileUtils
import org.apache.spark.ml.feature.PCA
import org.apache.spark.ml.functions.{array_to_vector, vector_to_array}
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.functions.col
import org.longaxis.Shape
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

object PcaBesideMllib {
  private val Components = 10
  private val Rounds = 3

  /** Noise, plus twice as many factors as are sought. */
  private def points(rows: Long, columns: Long, firstRow: Long): NDArray = {
    val count = 2L * Components
    val strengths = NDArray.linspace(2, 0.1, count)
    val factors = NDArray.normal(Seq(rows, count), seed = 1, offset = firstRow * count) * strengths
    val noise = NDArray.normal(Seq(rows, columns), mean = 5, seed = 2, offset = firstRow * columns)
    noise + factors %*% NDArray.normal(Seq(count, columns), seed = 3)
  }

  private def ours(frame: DataFrame, into: String): NDArray = {
    val x = ShardedArray.fromDataFrame(frame, "features", id = "id")
    val means = x.mean(axis = 0)
    val parts = x.map(_ - means).truncatedSvd(Components.toLong)
    val s = parts.s
    val scores = parts.u.map(_ * s).toDataFrame(frame.sparkSession, "scores")
    scores.write.mode("overwrite").parquet(into)
    x.unpersist()
    parts.vt
  }

  private def mllib(frame: DataFrame, into: String, isCached: Boolean): Unit = {
    val vectors = frame.select(col("id"), array_to_vector(col("features")).as("features"))
    if (isCached) vectors.persist()
    val pca = new PCA().setInputCol("features").setOutputCol("scores").setK(Components)
    val scores = pca.fit(vectors).transform(vectors)
    val arrays = scores.select(col("id"), vector_to_array(col("scores")).as("scores"))
    arrays.write.mode("overwrite").parquet(into)
    vectors.unpersist(): Unit
  }

  private def seconds(work: => Any): Double = {
    val start = System.nanoTime
    work
    (System.nanoTime - start) / 1e9
  }

  def main(args: Array[String]): Unit = {
    val rows = args.lift(0).fold(100000L)(_.toLong)
    val columns = args.lift(1).fold(1000L)(_.toLong)
    val spark = SparkSession.builder().getOrCreate()
    val folder = Files.createTempDirectory("longaxis")
    def path(name: String) = folder.resolve(name).toString
    try {
      write(spark, rows, columns, path("points"))
      def frame = spark.read.parquet(path("points"))
      var loadings = NDArray.zeros(0)
      val contenders = Seq[(String, () => Any)](
        "longaxis" -> (() => loadings = ours(frame, path("ours"))),
        s"MLlib ${spark.version}" -> (() => mllib(frame, path("mllib"), isCached = false)),
        "MLlib, with the input cached" -> (() => mllib(frame, path("mllib"), isCached = true))
      )
      val times = Seq.fill(Rounds)(contenders.map(one => seconds(one._2()))).transpose
      for (((name, _), all) <- contenders.zip(times))
        println(s"$name: ${all.map(time => f"$time%.1f").mkString(", ")} s")
      val ratios = times.tail.map(all => f"${all.min / times.head.min}%.1f")
      println(s"$rows x $columns, best against best: ${ratios.mkString(" and ")} times as fast")

      def scoresIn(name: String) =
        ShardedArray.fromDataFrame(spark.read.parquet(path(name)).orderBy("id"), "scores").collect()
      check(points(rows, columns, 0), loadings, scoresIn("ours"), scoresIn("mllib"))
    } finally FileUtils.deleteDirectory(folder.toFile)
    spark.stop()
  }

  private def write(spark: SparkSession, rows: Long, columns: Long, into: String): Unit = {
    val shardRows = ((1L << 22) / columns).max(1)
    val shape = Shape.of(rows, columns + 1)
    val numbered = ShardedArray.generate(spark.sparkContext, shape, shardRows) { (part, offset) =>
      val (count, first) = (part.get(0), offset / (columns + 1))
      val ids = (NDArray.arange(count) + first).expandDims(1)
      NDArray.concat(Seq(ids, points(count, columns, first)), axis = 1)
    }
    val frame = numbered.toDataFrame(spark, "row")
    frame.selectExpr("bigint(row[0]) id", s"slice(row, 2, $columns) features").write.parquet(into)
  }

  /** MLlib does not centre its scores, and its signs are its own. */
  private def check(x: NDArray, loadings: NDArray, scores: NDArray, mllib: NDArray): Unit = {
    val local = (x - x.mean(axis = 0)).truncatedSvd(Components.toLong)
    val centred = mllib - mllib.mean(axis = 0)
    val pairs = Seq(
      "loadings against one machine's" -> (loadings, local.vt),
      "scores against one machine's" -> (scores, local.u * local.s),
      "scores against MLlib's" -> (scores, centred * (centred * scores).sum(axis = 0).sign())
    )
    for ((name, (got, expected)) <- pairs) {
      val error = (got - expected).abs().max().toDouble / expected.abs().max().toDouble
      println(f"$name: $error%.1e of the largest")
      assert(error < 1e-7, name)
    }
  }
}
