// Finds the best 100 of 2^35 random float64 values, 256 GiB, which never exist all at once.
//
//   ./dev spark-submit BestOfBillions [BITS]
import org.apache.spark.SparkContext
import org.longaxis.Shape
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

object BestOfBillions {
  private val Seed = 2026L

  def main(args: Array[String]): Unit = {
    val bits = args.headOption.fold(35)(_.toInt)
    val context = SparkContext.getOrCreate()
    try {
      val scores = ShardedArray.uniform(context, Shape.of(1L << bits), seed = Seed)
      val best = scores.topk(100)
      val positions = best.indices.toArray[Long]
      assert(scores.argmax().toLong == positions.head, "argmax and topk disagree")

      // A value depends only on the seed and its position, so any one can be made again here.
      for ((position, value) <- positions.zip(best.values.toArray[Double])) {
        val again = NDArray.uniform(1, seed = Seed, offset = position)(0).toDouble
        assert(again == value, s"position $position holds $again, not $value")
        println(s"$position $value")
      }
      println(s"All 100 are confirmed, and ${positions.count(_ >= (1L << 32))} lie past 2^32.")
    } finally context.stop()
  }
}
