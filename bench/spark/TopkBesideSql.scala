// Times the best 100 of generated float64 values, with their positions, beside Spark SQL.
//
//   ./dev spark-submit TopkBesideSql [BITS]
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions.{col, rand}
import org.longaxis.Shape
import org.longaxis.spark.ShardedArray

object TopkBesideSql {
  private val Best = 100
  private val Rounds = 3

  def main(args: Array[String]): Unit = {
    val size = 1L << args.headOption.fold(32)(_.toInt)
    val spark = SparkSession.builder().getOrCreate()

    def ours(seed: Long) = {
      val scores = ShardedArray.uniform(spark.sparkContext, Shape.of(size), seed = seed)
      scores.topk(Best).values.toArray[Double]
    }

    def sql(seed: Long) = {
      val scores = spark.range(size).withColumn("score", rand(seed))
      scores.orderBy(col("score").desc).limit(Best).collect().map(_.getDouble(1))
    }

    // The generators differ, so each result is held to theory: the 100th best of n uniform values
    // is 100 / n below 1, give or take a tenth of that.
    def seconds(best: => Array[Double]) = {
      val start = System.nanoTime
      val gap = (1 - best.last) * size / Best
      assert(0.5 < gap && gap < 1.5, s"the last value is $gap times as far from 1 as it should be")
      (System.nanoTime - start) / 1e9
    }

    val (ourTimes, sqlTimes) =
      (1L to Rounds.toLong).map(i => (seconds(ours(i)), seconds(sql(i)))).unzip
    for ((name, times) <- Seq("longaxis" -> ourTimes, s"Spark SQL ${spark.version}" -> sqlTimes))
      println(s"$name: ${times.map(time => f"$time%.1f").mkString(", ")} s")
    println(f"$size values, best against best: ${sqlTimes.min / ourTimes.min}%.1f times as fast")
    spark.stop()
  }
}
