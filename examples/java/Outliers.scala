// Finds the one high reading among 2^32 + 9. It is valid Scala 2.13 and Scala 3.
import scala.util.Using

import org.longaxis.DType
import org.longaxis.scaladsl._

object Outliers {
  def main(args: Array[String]): Unit = {
    val positions = scoped {
      val n = (1L << 32) + 9
      val readings = NDArray.zeros(n, dtype = DType.UINT8)
      readings(0L until n by (1L << 30)) = 3
      readings(n - 4) = 200

      val TopkResult(values, indices) = readings.topk(k = 5, axis = None)
      val excess = values - values.mean(axis = 0)
      indices(2 * excess > 100)
    }
    Using.resource(positions)(println)
  }
}
