// Fits two weights by gradient descent, in place. It is valid Scala 2.13 and Scala 3.
import org.longaxis.scaladsl._

object LeastSquares {
  final class Model(val weights: NDArray)

  def main(args: Array[String]): Unit = scoped {
    val features = NDArray(Array(Array(1.0, 0.0), Array(0.0, 1.0), Array(1.0, 1.0)))
    val targets = NDArray(Seq(1.0, 7.0, 9.0))
    targets(0) *= 2 // a part is written back
    targets(targets > 5) -= 10 // which leaves 2, -3 and -1

    val model = new Model(NDArray(0.0, 0.0).track())
    def loss = ((features %*% model.weights - targets) ** 2).sum()
    val firstLoss = loss.detach()
    var totalLoss = firstLoss
    for (_ <- 1 to 60) {
      val slope = scoped(loss.grad(Seq(model.weights)).head)
      noGrad {
        model.weights -= 0.25 * slope // a val changes in place
        totalLoss += loss // a var gets a new array, so firstLoss stays
      }
    }

    // Each step halves the error, so the losses add up to 4/3 of the first.
    val ratio = (3 * totalLoss / firstLoss).toDouble.round
    println(s"weights ${model.weights.toArray[Double].map(_.round).mkString(" ")}, losses $ratio/3")
  }
}
